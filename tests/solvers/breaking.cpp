// boj-14442: breadth-first search over (row, column, walls broken).
#include <cstdio>
#include <queue>

const int SIDE = 1000, LAYERS = 11, MOVES = 4;
const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
char map[SIDE][SIDE + 1];
int dist[SIDE][SIDE][LAYERS];
int H, W, K;
struct State { int r, c, used; };

int search() {
    std::queue<State> queue;
    queue.push({0, 0, 0});
    dist[0][0][0] = 1;
    while (!queue.empty()) {
        auto [r, c, used] = queue.front();
        queue.pop();
        if (r == H - 1 && c == W - 1) return dist[r][c][used];
        for (int i = 0; i < MOVES; i++) {
            int nr = r + dr[i], nc = c + dc[i];
            if (nr < 0 || nr >= H || nc < 0 || nc >= W) continue;
            int next = used + (map[nr][nc] == '1');
            if (next > K || dist[nr][nc][next]) continue;
            dist[nr][nc][next] = dist[r][c][used] + 1;
            queue.push({nr, nc, next});
        }
    }
    return -1;
}

int main() {
    scanf("%d %d %d", &H, &W, &K);
    for (int r = 0; r < H; r++) scanf("%s", map[r]);
    int answer = search();
    printf("%d\n", answer);
}

// boj-1261: 0-1 breadth-first search.
#include <cstdio>
#include <deque>
#include <vector>

const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1}, FAR = 1000000;
char map[100][101];
int H, W;
struct Cell { int r, c; };

int main() {
    scanf("%d %d", &W, &H);
    for (int r = 0; r < H; r++) scanf("%s", map[r]);
    std::vector<int> best(H * W, FAR);
    std::deque<Cell> queue = {{0, 0}};
    best[0] = 0;
    while (!queue.empty()) {
        auto [r, c] = queue.front();
        queue.pop_front();
        for (int i = 0; i < 4; i++) {
            int nr = r + dr[i], nc = c + dc[i];
            if (nr < 0 || nr >= H || nc < 0 || nc >= W) continue;
            int wall = map[nr][nc] == '1', cost = best[r * W + c] + wall;
            if (cost >= best[nr * W + nc]) continue;
            best[nr * W + nc] = cost;
            if (wall) queue.push_back({nr, nc});
            else queue.push_front({nr, nc});
        }
    }
    printf("%d\n", best[H * W - 1]);
}

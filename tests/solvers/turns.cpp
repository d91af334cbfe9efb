// boj-6087: a queue over (row, column, heading) that adds a state again on strict improvement.
#include <cstdio>
#include <queue>

const int SIDE = 100, STEP = 0, TURN = 1, FAR = 1000000;
const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
char map[SIDE][SIDE + 1];
int best[SIDE][SIDE][4];
int H, W;
struct State { int r, c, heading, cost; };

int main() {
    scanf("%d %d", &W, &H);
    for (int r = 0; r < H; r++) scanf("%s", map[r]);
    std::queue<State> queue;
    int answer = FAR, goal_r = 0, goal_c = 0;
    for (int r = 0; r < H; r++)
        for (int c = 0; c < W; c++) {
            for (int i = 0; i < 4; i++) best[r][c][i] = FAR;
            if (map[r][c] != 'C') continue;
            if (queue.empty()) queue.push({r, c, -1, 0});
            goal_r = r, goal_c = c;
        }
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, heading, cost] = queue.front();
        if (r == goal_r && c == goal_c && cost < answer) answer = cost;
        for (int i = 0; i < 4; i++) {
            int nr = r + dr[i], nc = c + dc[i];
            if (nr < 0 || nr >= H || nc < 0 || nc >= W || map[nr][nc] == '*') continue;
            int next = cost + STEP + (heading >= 0 && heading != i ? TURN : 0);
            if (next >= best[nr][nc][i]) continue;
            best[nr][nc][i] = next;
            queue.push({nr, nc, i, next});
        }
    }
    printf("%d\n", answer);
}

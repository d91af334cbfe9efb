// boj-1194: breadth-first search over (row, column, keys held).
#include <cstdio>
#include <queue>

const int SIDE = 50;
const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
char map[SIDE][SIDE + 1];
bool seen[SIDE][SIDE][64];
int H, W;
struct State { int r, c, keys, moves; };

int main() {
    scanf("%d %d", &H, &W);
    for (int r = 0; r < H; r++) scanf("%s", map[r]);
    std::queue<State> queue;
    for (int r = 0; r < H; r++)
        for (int c = 0; c < W; c++) {
            if (map[r][c] == '0') queue.push({r, c, 0, 0});
        }
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, keys, moves] = queue.front();
        if (map[r][c] == '1') return !printf("%d\n", moves);
        for (int i = 0; i < 4; i++) {
            int nr = r + dr[i], nc = c + dc[i], held = keys;
            if (nr < 0 || nr >= H || nc < 0 || nc >= W) continue;
            char cell = map[nr][nc];
            if (cell >= 'a' && cell <= 'f') held |= 1 << (cell - 'a');
            bool locked = cell >= 'A' && cell <= 'F' && !(keys >> (cell - 'A') & 1);
            if (cell == '#' || locked || seen[nr][nc][held]) continue;
            seen[nr][nc][held] = true;
            queue.push({nr, nc, held, moves + 1});
        }
    }
    puts("-1");
}

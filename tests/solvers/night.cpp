// boj-16933: the parity of the distance tells day from night.
#include <cstdio>
#include <queue>

const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
char map[1000][1001];
bool seen[1000][1000][11][2];
int H, W, K;
struct State { int r, c, used, cells; };
std::queue<State> queue;

void visit(int r, int c, int used, int cells) {
    if (seen[r][c][used][cells % 2]) return;
    seen[r][c][used][cells % 2] = true;
    queue.push({r, c, used, cells});
}

int main() {
    scanf("%d %d %d", &H, &W, &K);
    for (int r = 0; r < H; r++) scanf("%s", map[r]);
    visit(0, 0, 0, 1);
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, used, cells] = queue.front();
        if (r == H - 1 && c == W - 1) return !printf("%d\n", cells);
        bool day = cells % 2 == 1;
        for (int i = 0; i < 4; i++) {
            int nr = r + dr[i], nc = c + dc[i];
            if (nr < 0 || nr >= H || nc < 0 || nc >= W) continue;
            if (map[nr][nc] == '0') visit(nr, nc, used, cells + 1);
            else if (day && used < K) visit(nr, nc, used + 1, cells + 1);
        }
        visit(r, c, used, cells + 1);
    }
    puts("-1");
}

/* boj-2178, with a margin in place of bounds checks. */
#include <stdio.h>

char map[102][103];
int dist[102][102], queue[10000], head, tail, H, W;

int main(void) {
    scanf("%d %d", &H, &W);
    for (int r = 1; r <= H; r++) scanf("%s", map[r] + 1);
    dist[1][1] = 1;
    queue[tail++] = 128 + 1;
    while (head < tail) {
        int r = queue[head] / 128, c = queue[head] % 128;
        head++;
        for (int i = 0; i < 4; i++) {
            int nr = r + (i == 0) - (i == 1), nc = c + (i == 2) - (i == 3);
            if (map[nr][nc] != '1' || dist[nr][nc]) continue;
            dist[nr][nc] = dist[r][c] + 1;
            queue[tail++] = nr * 128 + nc;
        }
    }
    printf("%d\n", dist[H][W]);
    return 0;
}

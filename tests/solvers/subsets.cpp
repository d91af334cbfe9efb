// boj-2665, too slowly: try every set of walls, the smallest sets first.
#include <cstdio>
#include <cstring>

char map[50][51];
bool seen[50][50];
int N;

bool reaches(int r, int c) {
    if (r < 0 || r >= N || c < 0 || c >= N || seen[r][c] || map[r][c] == '0') return false;
    seen[r][c] = true;
    return (r == N - 1 && c == N - 1) || reaches(r + 1, c) || reaches(r, c + 1) || reaches(r - 1, c) || reaches(r, c - 1);
}

bool opens(int from, int left) {
    if (left == 0) return memset(seen, 0, sizeof seen), reaches(0, 0);
    for (int at = from; at < N * N; at++) {
        char &cell = map[at / N][at % N];
        if (cell == '1') continue;
        cell = '1';
        bool found = opens(at + 1, left - 1);
        cell = '0';
        if (found) return true;
    }
    return false;
}

int main() {
    scanf("%d", &N);
    for (int r = 0; r < N; r++) scanf("%s", map[r]);
    int walls = 0;
    while (!opens(0, walls)) walls++;
    printf("%d\n", walls);
}

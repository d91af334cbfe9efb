// boj-2178
package mazes;

import java.util.*;

public class Maze {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int rows = in.nextInt(), cols = in.nextInt();
        char[][] map = new char[rows][];
        for (int r = 0; r < rows; r++) map[r] = in.next().toCharArray();
        Deque<int[]> queue = new ArrayDeque<>(List.of(new int[] {0, 0, 1}));
        while (true) {
            int[] at = queue.remove();
            int r = at[0], c = at[1];
            if (r < 0 || r >= rows || c < 0 || c >= cols || map[r][c] == '0') continue;
            if (r == rows - 1 && c == cols - 1) {
                System.out.println(at[2]);
                return;
            }
            map[r][c] = '0';
            for (int[] step : new int[][] {{1, 0}, {0, 1}, {-1, 0}, {0, -1}})
                queue.add(new int[] {r + step[0], c + step[1], at[2] + 1});
        }
    }
}

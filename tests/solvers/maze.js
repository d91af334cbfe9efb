// boj-2178
const [rows, cols, ...lines] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/);
const map = lines.map((line) => [...line]);
const queue = [[0, 0, 1]];
for (const [r, c, cells] of queue) {
  if (map[r]?.[c] !== "1") continue;
  if (r === rows - 1 && c === cols - 1) console.log(cells);
  map[r][c] = "0";
  for (const [dr, dc] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) queue.push([r + dr, c + dc, cells + 1]);
}

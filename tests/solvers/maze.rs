// boj-2178
use std::collections::VecDeque;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut map: Vec<Vec<u8>> = text.lines().skip(1).map(|line| line.into()).collect();
    let (rows, cols) = (map.len() as i32, map[0].len() as i32);
    let mut queue = VecDeque::from([(0, 0, 1)]);
    while let Some((r, c, cells)) = queue.pop_front() {
        if r < 0 || r >= rows || c < 0 || c >= cols || map[r as usize][c as usize] == b'0' {
            continue;
        }
        if (r, c) == (rows - 1, cols - 1) {
            println!("{cells}");
        }
        map[r as usize][c as usize] = b'0';
        queue.extend([(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(dr, dc)| (r + dr, c + dc, cells + 1)));
    }
}

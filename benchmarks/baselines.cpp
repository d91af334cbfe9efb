// The C++ that a careful programmer would write for each problem. Built with -O2.
// Each function starts from the cells in memory, and returns -1 if there is no route.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <queue>
#include <tuple>
#include <vector>

#include "map.h"

// dist[row][col][layer], in one allocation.
struct Distances {
    std::vector<int> values;
    int cols, layers;

    Distances(const Map& map, int layers, int fill)
        : values(size_t(map.rows) * map.cols * layers, fill), cols(map.cols), layers(layers) {}
    int& operator()(int row, int col, int layer) { return values[(size_t(row) * cols + col) * layers + layer]; }
};

struct Node { int row, col, layer; };

// Breadth-first search over layers. `expand(node, reach)` names each node's successors, and is inlined.
template <class Expand>
static int layered_search(const Map& map, int layers, bool stop_at_goal, Expand expand, int first_goal_layer = 0) {
    Distances dist(map, layers, -1);
    std::queue<Node> queue;
    queue.push({map.start_row, map.start_col, 0});
    dist(map.start_row, map.start_col, 0) = 0;
    int answer = -1;
    while (!queue.empty()) {
        Node node = queue.front();
        queue.pop();
        int steps = dist(node.row, node.col, node.layer);
        if (answer < 0 && map.is_goal(node.row, node.col) && node.layer >= first_goal_layer) {
            answer = steps;
            if (stop_at_goal) break;
        }
        expand(node, [&](int row, int col, int layer) {
            if (dist(row, col, layer) >= 0) return;
            dist(row, col, layer) = steps + 1;
            queue.push({row, col, layer});
        });
    }
    return answer;
}

// Dijkstra's search over layers, on a binary heap. `expand(node, reach)` names each successor and its cost.
template <class Cost, class Expand>
static double heap_search(const Map& map, int layers, bool stop_at_goal, Expand expand) {
    using Entry = std::pair<Cost, int>;
    std::vector<Cost> dist(size_t(map.rows) * map.cols * layers, FAR);
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> heap;
    int start = (map.start_row * map.cols + map.start_col) * layers;
    heap.push({dist[start] = 0, start});
    double answer = -1;
    while (!heap.empty()) {
        Entry top = heap.top();
        heap.pop();
        if (top.first > dist[top.second]) continue;
        Node node{top.second / layers / map.cols, top.second / layers % map.cols, top.second % layers};
        if (answer < 0 && map.is_goal(node.row, node.col)) {
            answer = top.first;
            if (stop_at_goal) break;
        }
        expand(node, [&](int row, int col, int layer, Cost cost) {
            int next = (row * map.cols + col) * layers + layer;
            if (top.first + cost < dist[next]) heap.push({dist[next] = top.first + cost, next});
        });
    }
    return answer;
}

// One Mark per cell holds its wall bit and the best budget left. No branch depends on the map.
template <class Mark>
static int tuned_search(const Map& map, int k, bool whole_curve) {
    struct Entry { int cell, strength; };
    int width = map.cols + 1, goal = (map.goal_row + 1) * width + map.goal_col;
    std::vector<Mark> marks(size_t(map.rows + 2) * width, Mark(~0));
    for (int row = 0; row < map.rows; row++)
        for (int col = 0; col < map.cols; col++) marks[(row + 1) * width + col] = 3 * map.at(row, col);
    Mark unreached = marks[goal], best = unreached;
    int start = (map.start_row + 1) * width + map.start_col, count = 1, answer = -1;
    std::vector<Entry> frontier{{start, 2 * k + 1}}, next;
    marks[start] = 2 * k + 2;
    for (int steps = 0; count; steps++) {
        if (marks[goal] != best) {
            best = marks[goal];
            answer = steps;  // For the whole curve: the steps with the fewest walls.
            if (!whole_curve) break;
        }
        if (int(next.size()) < 4 * count) next.resize(8 * count);
        Entry* out = next.data();
        Mark* mark = marks.data();
        for (const Entry *entry = frontier.data(), *end = entry + count; entry < end; entry++) {
            int from = entry->cell, strength = entry->strength;
#pragma GCC unroll 4
            for (int offset : {-width, -1, 1, width}) {
                int before = mark[from + offset], wall = before & 1;
                *out = {from + offset, strength - 2 * wall};
                out += strength >= before;
                mark[from + offset] = std::max(before, strength + 1 + wall);
            }
        }
        count = out - next.data();
        frontier.swap(next);
    }
    return answer;
}

extern "C" {

double textbook_walls(const Map& map, int k, int stop_at_goal) {
    return layered_search(map, k + 1, stop_at_goal, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (map.holds(row, col) && node.layer + map.at(row, col) <= k) reach(row, col, node.layer + map.at(row, col));
        }
    });
}

double tuned_walls(const Map& map, int k, int whole_curve) {
    return k <= 125 ? tuned_search<uint8_t>(map, k, whole_curve) : tuned_search<uint16_t>(map, k, whole_curve);
}

// Each step burns one of k, and every 16th cell of every 16th row refills. A cell keeps the most fuel so far.
double fuel(const Map& map, int k, int) {
    struct Entry { int row, col, left; };
    std::vector<int> most(size_t(map.rows) * map.cols, -1);
    std::vector<Entry> frontier{{map.start_row, map.start_col, k}}, next;
    most[map.start_row * map.cols + map.start_col] = k;
    for (int steps = 0; !frontier.empty(); steps++, frontier.swap(next), next.clear())
        for (Entry entry : frontier) {
            if (map.is_goal(entry.row, entry.col)) return steps;
            for (int side = 0; side < 4 && entry.left; side++) {
                int row = entry.row + DR[side], col = entry.col + DC[side];
                if (!map.holds(row, col) || map.at(row, col)) continue;
                int left = row % 16 || col % 16 ? entry.left - 1 : k;
                if (left > most[row * map.cols + col]) next.push_back({row, col, most[row * map.cols + col] = left});
            }
        }
    return -1;
}

double deque_fewest_walls(const Map& map, int stop_at_goal, int) {
    Distances dist(map, 1, FAR);
    std::deque<Node> deque{{map.start_row, map.start_col, 0}};
    dist(map.start_row, map.start_col, 0) = 0;
    while (!deque.empty()) {
        auto [from_row, from_col, walls] = deque.front();
        deque.pop_front();
        if (stop_at_goal && map.is_goal(from_row, from_col)) break;
        for (int side = 0; side < 4; side++) {
            int row = from_row + DR[side], col = from_col + DC[side];
            if (!map.holds(row, col) || dist(row, col, 0) <= walls + map.at(row, col)) continue;
            dist(row, col, 0) = walls + map.at(row, col);
            if (map.at(row, col)) deque.push_back({row, col, walls + 1});
            else deque.push_front({row, col, walls});
        }
    }
    return dist(map.goal_row, map.goal_col, 0);
}

// The rules of own_rules.py. The layer is the rule's state.
double own_one_wall(const Map& map, int stop_at_goal, int) { return textbook_walls(map, 1, stop_at_goal); }

double own_gates(const Map& map, int stop_at_goal, int) {
    return layered_search(map, 7, stop_at_goal, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (map.holds(row, col) && (!map.at(row, col) || node.layer == 6)) reach(row, col, (node.layer + 1) % 7);
        }
    });
}

// The layer is 0 at the start, and then 1 + 3 * heading + the steps that were repeated.
double own_restless(const Map& map, int stop_at_goal, int) {
    return layered_search(map, 13, stop_at_goal, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            int repeated = node.layer && (node.layer - 1) / 3 == side ? (node.layer - 1) % 3 + 1 : 0;
            if (repeated < 3 && map.holds(row, col) && !map.at(row, col)) reach(row, col, 1 + 3 * side + repeated);
        }
    });
}

double own_digging(const Map& map, int stop_at_goal, int) {
    return heap_search<int>(map, 1, stop_at_goal, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (map.holds(row, col)) reach(row, col, 0, map.at(row, col) ? 12 : 1);
        }
    });
}

double own_boat(const Map& map, int stop_at_goal, int) {
    return heap_search<int>(map, 2, stop_at_goal, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (!map.holds(row, col)) continue;
            int afloat = map.at(row, col);
            reach(row, col, afloat, (afloat ? 3 : 2) + 7 * (afloat != node.layer));
        }
    });
}

double own_wading(const Map& map, int stop_at_goal, int) {
    return heap_search<double>(map, 1, stop_at_goal, [&](Node node, auto reach) {
        for (int move = 0; move < 8; move++) {
            int row = node.row + DR[move], col = node.col + DC[move];
            if (map.holds(row, col)) reach(row, col, 0, (move < 4 ? 1 : M_SQRT2) * (map.at(row, col) ? 3.5 : 1));
        }
    });
}

// One of those searches on each grid of a stack.
void each_grid(double (*solve)(const Map&, int, int), Map map, int grids, double* answers) {
    for (int grid = 0; grid < grids; grid++, map.cells += map.rows * map.cols) answers[grid] = solve(map, true, 0);
}

// The layer is 2 * walls broken, plus 1 by night. The traveller waits only before a wall at night.
double textbook_day_and_night(const Map& map, int k, int) {
    return layered_search(map, 2 * (k + 1), true, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (!map.holds(row, col)) continue;
            if (!map.at(row, col)) reach(row, col, node.layer ^ 1);
            else if (node.layer / 2 == k) continue;
            else if (node.layer % 2 == 0) reach(row, col, node.layer + 3);
            else reach(node.row, node.col, node.layer ^ 1);
        }
    });
}

double textbook_jumps(const Map& map, int k, int) {
    return layered_search(map, k + 1, true, [&](Node node, auto reach) {
        auto go = [&](int move, int layer) {
            int row = node.row + DR[move], col = node.col + DC[move];
            if (map.holds(row, col) && !map.at(row, col)) reach(row, col, layer);
        };
        for (int move = 0; move < 4; move++) go(move, node.layer);
        if (node.layer < k)
            for (int move = 8; move < 16; move++) go(move, node.layer + 1);
    });
}

double textbook_eight(const Map& map, int, int) {
    return layered_search(map, 1, true, [&](Node node, auto reach) {
        for (int move = 0; move < 8; move++) {
            int row = node.row + DR[move], col = node.col + DC[move];
            if (map.holds(row, col) && !map.at(row, col)) reach(row, col, 0);
        }
    });
}

// Here the cells are characters: '#', keys 'a' to 'f' and doors 'A' to 'F'.
double textbook_keys(const Map& map, int needs_every_key, int) {
    return layered_search(map, 64, true, [&](Node node, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (!map.holds(row, col)) continue;
            int symbol = map.at(row, col);
            if (symbol == '#' || (symbol >= 'A' && symbol <= 'F' && !(node.layer >> (symbol - 'A') & 1))) continue;
            reach(row, col, symbol >= 'a' ? node.layer | 1 << (symbol - 'a') : node.layer);
        }
    }, needs_every_key ? 63 : 0);
}

// Mirrors: a 0-1 search on a deque, with the heading as the layer.
double textbook_mirrors(const Map& map, int, int) {
    Distances dist(map, 4, FAR);
    std::deque<Node> deque;
    for (int heading = 0; heading < 4; heading++) {
        dist(map.start_row, map.start_col, heading) = 0;
        deque.push_back({map.start_row, map.start_col, heading});
    }
    while (!deque.empty()) {
        Node node = deque.front();
        deque.pop_front();
        int turns = dist(node.row, node.col, node.layer);
        if (map.is_goal(node.row, node.col)) return turns;
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side], turn = side != node.layer;
            if (side == (node.layer ^ 2) || !map.holds(row, col) || map.at(row, col)) continue;
            if (dist(row, col, side) <= turns + turn) continue;
            dist(row, col, side) = turns + turn;
            if (turn) deque.push_back({row, col, side});
            else deque.push_front({row, col, side});
        }
    }
    return -1;
}

// A road: Dijkstra's search with the heading as the layer.
double textbook_road(const Map& map, int move_cost, int turn_cost) {
    using Entry = std::tuple<int, int, int, int>;
    Distances dist(map, 4, FAR);
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> heap;
    for (int heading = 0; heading < 4; heading++) {
        dist(map.start_row, map.start_col, heading) = 0;
        heap.push({0, map.start_row, map.start_col, heading});
    }
    while (!heap.empty()) {
        auto [cost, from_row, from_col, heading] = heap.top();
        heap.pop();
        if (map.is_goal(from_row, from_col)) return cost;
        if (cost > dist(from_row, from_col, heading)) continue;
        for (int side = 0; side < 4; side++) {
            int row = from_row + DR[side], col = from_col + DC[side];
            int total = cost + move_cost + (side != heading) * turn_cost;
            if (side == (heading ^ 2) || !map.holds(row, col) || map.at(row, col)) continue;
            if (dist(row, col, side) <= total) continue;
            dist(row, col, side) = total;
            heap.push({total, row, col, side});
        }
    }
    return -1;
}
}

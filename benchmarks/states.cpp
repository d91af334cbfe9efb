// Plain C++ over the same states as each rule of states/rules.py: an array, and a queue, deque or binary heap.
// Each function starts from the arrays in memory, and returns -1 if there is no route.

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <limits>
#include <queue>
#include <unordered_map>
#include <vector>

#include "map.h"

extern "C" {
int64_t expanded;  // By the last search, so that the benchmark can tell how large it was.
}

namespace {

struct Node { int row, col, state; };

int cell_of(const Map& map, int row, int col) { return row * map.cols + col; }
bool is_open(const Map& map, int row, int col) { return map.holds(row, col) && !map.at(row, col); }

// A cost for each node, with a layer of cells for each state. Layers can be added during a search.
template <class Cost>
struct Costs {
    static constexpr Cost UNREACHED = std::numeric_limits<Cost>::max();
    size_t cells, cols;
    std::vector<Cost> values;

    Costs(const Map& map, int states) : cells(map.rows * map.cols), cols(map.cols), values(cells * states, UNREACHED) {}
    Cost& operator[](Node node) { return values[node.state * cells + node.row * cols + node.col]; }
    void include(int state) {
        if (values.size() <= state * cells) values.resize((state + 1) * cells, UNREACHED);
    }
};

// `expand(node, steps, reach)` names each successor, and is inlined.
template <class IsGoal, class Expand>
double breadth_first(Costs<int>& steps, Node start, IsGoal is_goal, Expand expand) {
    std::queue<Node> queue{{start}};
    steps[start] = 0;
    for (expanded = 0; !queue.empty(); queue.pop(), expanded++) {
        Node node = queue.front();
        int so_far = steps[node];
        if (is_goal(node)) return so_far;
        expand(node, so_far, [&](Node next) {
            if (steps[next] != steps.UNREACHED) return;
            steps[next] = so_far + 1;
            queue.push(next);
        });
    }
    return -1;
}

// `expand(node, cost, reach)` names each successor with its total. The goal is the map's, in any state.
template <class Cost, class Expand>
double dijkstra(const Map& map, Costs<Cost>& best, int initial, Expand expand) {
    struct Entry {
        Cost cost;
        Node node;
        bool operator<(const Entry& other) const { return cost > other.cost; }
    };
    std::priority_queue<Entry> heap;
    Node start{map.start_row, map.start_col, initial};
    heap.push({best[start] = 0, start});
    for (expanded = 0; !heap.empty();) {
        auto [cost, node] = heap.top();
        heap.pop();
        if (cost > best[node]) continue;
        if (map.is_goal(node.row, node.col)) return cost;
        expanded++;
        expand(node, cost, [&](Node next, Cost total) {
            if (total < best[next]) heap.push({best[next] = total, next});
        });
    }
    return -1;
}

}  // namespace

extern "C" {

double opening_times(const Map& map, const int64_t* opens) {
    Costs<int64_t> best(map, 1);
    return dijkstra(map, best, 0, [&](Node node, int64_t time, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (is_open(map, row, col)) reach({row, col, 0}, std::max(time, opens[cell_of(map, row, col)]) + 1);
        }
    });
}

double worst_step(const Map& map, const int64_t* height) {
    Costs<int64_t> best(map, 1);
    return dijkstra(map, best, 0, [&](Node node, int64_t worst, auto reach) {
        int64_t level = height[cell_of(map, node.row, node.col)];
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (map.holds(row, col)) reach({row, col, 0}, std::max(worst, std::abs(height[cell_of(map, row, col)] - level)));
        }
    });
}

// The state is the box's cell, and the map's goal is its target. A 0-1 search on a deque.
double box(const Map& map, int box_row, int box_col) {
    Costs<int> pushes(map, map.rows * map.cols);
    std::deque<Node> deque{{map.start_row, map.start_col, cell_of(map, box_row, box_col)}};
    int target = cell_of(map, map.goal_row, map.goal_col);
    pushes[deque.front()] = 0;
    for (expanded = 0; !deque.empty(); expanded++) {
        Node node = deque.front();
        deque.pop_front();
        int so_far = pushes[node];
        if (node.state == target) return so_far;
        for (int side = 0; side < 4; side++) {
            Node next{node.row + DR[side], node.col + DC[side], node.state};
            if (!is_open(map, next.row, next.col)) continue;
            bool is_push = cell_of(map, next.row, next.col) == node.state;
            if (is_push) {
                if (!is_open(map, next.row + DR[side], next.col + DC[side])) continue;
                next.state = cell_of(map, next.row + DR[side], next.col + DC[side]);
            }
            if (pushes[next] <= so_far + is_push) continue;
            pushes[next] = so_far + is_push;
            is_push ? deque.push_back(next) : deque.push_front(next);
        }
    }
    return -1;
}

double fire(const Map& map, const double* burns) {
    Costs<int> steps(map, 1);
    auto is_goal = [&](Node node) { return map.is_goal(node.row, node.col); };
    return breadth_first(steps, {map.start_row, map.start_col, 0}, is_goal, [&](Node node, int time, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (is_open(map, row, col) && time + 1 < burns[cell_of(map, row, col)]) reach({row, col, 0});
        }
    });
}

// The state is the cell of the other piece, which starts on the map's goal.
double second_piece(const Map& map) {
    Costs<int> steps(map, map.rows * map.cols);
    Node start{map.start_row, map.start_col, cell_of(map, map.goal_row, map.goal_col)};
    auto have_met = [&](Node node) { return cell_of(map, node.row, node.col) == node.state; };
    return breadth_first(steps, start, have_met, [&](Node node, int, auto reach) {
        int other_row = node.state / map.cols, other_col = node.state % map.cols;
        for (int side = 0; side < 4; side++) {
            int dr = DR[side], dc = DC[side];
            int other = is_open(map, other_row + dr, other_col + dc) ? node.state + dr * map.cols + dc : node.state;
            bool moves = is_open(map, node.row + dr, node.col + dc);
            reach({node.row + dr * moves, node.col + dc * moves, other});
        }
    });
}

double set_as_bits(const Map& map, const int64_t* bit, int items) {
    Costs<int> steps(map, 1 << items);
    auto is_goal = [&](Node node) { return node.state == (1 << items) - 1 && map.is_goal(node.row, node.col); };
    return breadth_first(steps, {map.start_row, map.start_col, 0}, is_goal, [&](Node node, int, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (is_open(map, row, col)) reach({row, col, node.state | int(bit[cell_of(map, row, col)])});
        }
    });
}

double refills(const Map& map, const bool* station, int tank) {
    Costs<int> steps(map, tank + 1);
    auto is_goal = [&](Node node) { return map.is_goal(node.row, node.col); };
    return breadth_first(steps, {map.start_row, map.start_col, tank}, is_goal, [&](Node node, int, auto reach) {
        for (int side = 0; side < 4 && node.state; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (is_open(map, row, col)) reach({row, col, station[cell_of(map, row, col)] ? tank : node.state - 1});
        }
    });
}

// The state is the last side stepped to, or 4 at the start.
double real_costs(const Map& map, const double* price) {
    Costs<double> best(map, 5);
    return dijkstra(map, best, 4, [&](Node node, double cost, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (!is_open(map, row, col)) continue;
            reach({row, col, side}, cost + price[cell_of(map, row, col)] * (side == node.state ? 1.0 : 1.5));
        }
    });
}

// An array for every set would not fit, so a set gets its layer when it is first held.
double keys_behind_doors(const Map& map, const uint8_t* letters) {
    Costs<int> steps(map, 1);
    std::vector<int> sets{0};
    std::unordered_map<int, int> layer_of{{0, 0}};
    auto is_goal = [&](Node node) { return map.is_goal(node.row, node.col); };
    return breadth_first(steps, {map.start_row, map.start_col, 0}, is_goal, [&](Node node, int, auto reach) {
        int held = sets[node.state];
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side], layer = node.state;
            if (!is_open(map, row, col)) continue;
            int letter = letters[cell_of(map, row, col)];
            if (letter >= 'a') {
                auto [found, is_new] = layer_of.emplace(held | 1 << (letter - 'a'), sets.size());
                if (is_new) sets.push_back(found->first);
                steps.include(layer = found->second);
            } else if (letter >= 'A' && !(held >> (letter - 'A') & 1)) {
                continue;
            }
            reach({row, col, layer});
        }
    });
}

double dearer_walls(const Map& map, int most) {
    Costs<int> best(map, 1);
    return dijkstra(map, best, 0, [&](Node node, int cost, auto reach) {
        for (int side = 0; side < 4; side++) {
            int row = node.row + DR[side], col = node.col + DC[side];
            if (is_open(map, row, col)) {
                reach({row, col, node.state}, cost + 1);
            } else if (map.holds(row, col) && node.state < most) {
                best.include(node.state + 1);
                reach({row, col, node.state + 1}, cost + 2 + node.state);
            }
        }
    });
}

}  // extern "C"

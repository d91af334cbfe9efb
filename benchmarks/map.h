// The map and the moves that the baselines share.

#pragma once

#include <cstddef>
#include <cstdint>

struct Map {
    const uint8_t* cells;
    int rows, cols, start_row, start_col, goal_row, goal_col;

    bool holds(int row, int col) const { return row >= 0 && row < rows && col >= 0 && col < cols; }
    bool is_goal(int row, int col) const { return row == goal_row && col == goal_col; }
    int at(int row, int col) const { return cells[size_t(row) * cols + col]; }
};

// Four sides, then four diagonals, then the knight's jumps.
static const int DR[] = {1, 0, -1, 0, 1, 1, -1, -1, 1, 1, -1, -1, 2, 2, -2, -2};
static const int DC[] = {0, 1, 0, -1, 1, -1, 1, -1, 2, -2, 2, -2, 1, -1, 1, -1};
static const int FAR = 1 << 30;

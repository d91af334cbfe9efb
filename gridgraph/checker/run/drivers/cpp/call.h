// Reads a C solution's JSON arguments, and prints its result. It works as call.hpp does for C++.
// The standard headers are those that LeetCode includes.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if __has_include(<uthash.h>)
#include <uthash.h>
#endif

// One line of the input, in every form that a parameter may ask for.
struct gridgraph_argument {
    int rows;
    int *lengths;
    int **numbers;  // A list of numbers is one row, and so is a single number.
    char **texts;
};

// Windows has no getline.
static char *gridgraph_line(void) {
    size_t size = 0, capacity = 64;
    char *line = malloc(capacity);
    for (int next = 0; next != '\n' && (next = getchar()) != EOF;) {
        line[size++] = next;
        if (size == capacity) line = realloc(line, capacity *= 2);
    }
    line[size] = 0;
    return line;
}

static struct gridgraph_argument gridgraph_read(void) {
    char *line = gridgraph_line();
    size_t size = strlen(line);
    struct gridgraph_argument read = {0, calloc(size, sizeof(int)), calloc(size, sizeof(int *)), calloc(size, sizeof(char *))};
    int *numbers = malloc(size * sizeof(int)), length = 0, depth = 0;
    char *text = malloc(size);
    for (char *next = line; *next; next++) {
        int ends_row = *next == ']' || *next == '\n';
        if (*next == '"') {
            while (*++next != '"') text[length++] = *next;
            ends_row = depth < 2;  // Otherwise the string is one cell of a row.
        } else if (*next == '-' || isdigit(*next)) {
            numbers[length++] = strtol(next, &next, 10);
            next--;
        } else {
            depth += (*next == '[') - (*next == ']');
        }
        if (ends_row && length) {
            read.numbers[read.rows] = memcpy(malloc(length * sizeof(int)), numbers, length * sizeof(int));
            read.texts[read.rows] = memcpy(calloc(length + 1, 1), text, length);
            read.lengths[read.rows++] = length;
            length = 0;
        }
    }
    return read;
}

static int gridgraph_rows, *gridgraph_lengths;  // A function that returns a map sets these.

static void gridgraph_print_number(long long number) { printf("\x1e%lld\x1e", number); }
static void gridgraph_print_bool(int truth) { printf("\x1e%s\x1e", truth ? "true" : "false"); }
static void gridgraph_print_text(const char *text) { printf("\x1e\"%s\"\x1e", text); }

static void gridgraph_print_map(int **map) {
    printf("\x1e[");
    for (int row = 0; row < gridgraph_rows; row++) {
        printf(row ? ",[" : "[");
        for (int col = 0; col < gridgraph_lengths[row]; col++) printf(col ? ",%d" : "%d", map[row][col]);
        printf("]");
    }
    printf("]\x1e");
}

static struct gridgraph_argument gridgraph_given[16];
static int gridgraph_is_listing;
void gridgraph_offer_all(void);

int main(int count, char **words) {
    gridgraph_is_listing = count == 1;
    for (int index = 0; ungetc(getchar(), stdin) != EOF; index++) gridgraph_given[index] = gridgraph_read();
    gridgraph_offer_all();
    return 0;
}

// Lists or calls the function, if the compiler finds that it has this signature.
#define GRIDGRAPH_OFFER(name, Result, parameters, arguments, print) \
    if (__builtin_types_compatible_p(__typeof__(name), Result parameters)) \
        gridgraph_is_listing ? (void)printf("\x1e%s\x1e", #name) : print(((Result(*) parameters)name) arguments)

#define main gridgraph_unused_main  // The solution may still have the one that its author tested it with.

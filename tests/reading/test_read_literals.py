"""Array literals as people paste them from their programs."""

import io
import random

import numpy as np
import pytest

import gridgraph as gg
from gridgraph.io.maps import MapFile, read_map

# The whole literal, a row, and a cell. ROWS, CELLS and CELL stand for the parts.
NUMBERS = {
    "json": ("[ROWS]", "[CELLS]", "CELL"),
    "python": (
        "import numpy as np\n\nmaze: list[list[int]] = np.array([ROWS], dtype=int)",
        "[CELLS]",
        "CELL",
    ),
    "java": ("int[][] m = new int[][]{ROWS};", "{CELLS}", "CELL"),
    "java rows": ("private static final long[][] MAZE = new long[][] {ROWS};", "new long[] {CELLS}", "CELLL"),
    "java lists": ("List<List<Integer>> g = Arrays.asList(ROWS);", "Arrays.asList(CELLS)", "CELL"),
    "java copies": ("var g = new ArrayList<>(List.of(ROWS));", "new ArrayList<>(List.of(CELLS))", "CELL"),
    "c": ("#define N 9\n/* the maze */\nstatic const int maze[N][N] =\n{ROWS};", "{ CELLS }", "CELL"),
    "c#": ("int[,] maze = new int[9, 9] {ROWS};", "{ CELLS }", "CELL"),
    "c# jagged": ("var maze = new[] {ROWS};", "new[] { CELLS }", "CELL.0f"),
    "c# lists": ("var g = new List<List<int>>() {ROWS};", "new List<int> { CELLS }", "CELL"),
    "c++": ("std::vector<std::vector<int>> grid{ROWS};", "{CELLS}", "CELL"),
    "c++ call": ("vector<vector<int>> grid({ROWS});", "vector<int>{CELLS}", "CELL"),
    "c++ arrays": ("std::array<std::array<int, 9>, 9> grid = {{ROWS}};", "{{CELLS}}", "CELL"),
    "rust": ("let grid: Vec<Vec<u8>> = vec![ROWS];", "vec![CELLS]", "CELLu8"),
    "rust arrays": ("const GRID: [[i32; 9]; 9] = [ROWS];", "[CELLS]", "CELL"),
    "rust slices": ("let grid: &[&[u8]] = &[ROWS];", "&[CELLS]", "CELL"),
    "go": ("grid := [][]int{ROWS}", "{CELLS}", "CELL"),
    "go rows": ("var grid = [9][9]int{ROWS}", "[9]int{CELLS}", "CELL"),
    "typescript": ("export const grid: number[][] = [ROWS] as const;", "[CELLS]", "CELL"),
    "javascript object": ("const level = {grid: [ROWS]};", "[CELLS]", "CELL"),
    "kotlin": ("val grid: Array<IntArray> = arrayOf(ROWS)", "intArrayOf(CELLS)", "CELL"),
    "swift": ("let grid: [[Int]] = [ROWS]", "[CELLS]", "CELL"),
    "scala": ("val grid = Array(ROWS)", "Array(CELLS)", "CELL"),
    "php": ("$grid = array(ROWS);", "array(CELLS)", "CELL"),
    "r": ("grid <- rbind(ROWS)", "c(CELLS)", "CELL"),
}
CHARACTERS = {
    "java": ("char[][] m = new char[][]{ROWS};", "{CELLS}", "'CELL'"),
    "java strings": ("String[] m = new String[]{ROWS};", '"CELLS"', ""),
    "java arrays": ("char[][] m = {ROWS};", '"CELLS".toCharArray()', ""),
    "c++": ("vector<string> grid = {ROWS};", '"CELLS"', ""),
    "rust": ("let grid = vec![ROWS];", '"CELLS".to_string()', ""),
    "rust bytes": ("let grid = [ROWS];", "[CELLS]", "b'CELL'"),
    "go": ("grid := []string{ROWS}", '"CELLS"', ""),
    "kotlin": ("val grid = listOf(ROWS)", '"CELLS"', ""),
    "python": ("grid = [ROWS]", 'list("CELLS")', ""),
}
GAPS = [",", ", ", ",\n    ", ",  // a row [1]\n", ", /* (2) */ "]


def literal(style, cells, gap=", "):
    whole, row, cell = style
    joined = [
        ", ".join(cell.replace("CELL", str(each)) for each in line) if cell else "".join(line)
        for line in cells
    ]
    return whole.replace("ROWS", gap.join(row.replace("CELLS", line) for line in joined))


def random_cells(rng, symbols, least=1):
    width = rng.randint(least, 5)
    return [rng.choices(symbols, k=width) for _ in range(rng.randint(least, 5))]


def outcome(text, wall):
    try:
        return gg.Grid.from_text(text, wall)
    except gg.GridGraphError:
        return None


@pytest.mark.parametrize("language", NUMBERS)
def test_numbers_are_a_map_and_costs(language):
    rng = random.Random(language)
    for gap in GAPS * 4:
        cells = random_cells(rng, [0, 1])
        text = literal(NUMBERS[language], cells, gap)
        for wall in (None, "1", "0"):
            assert gg.Grid.from_text(text, wall) == gg.Grid(cells, wall), text
        costs = random_cells(rng, [1, 9, 25])
        assert (
            gg.read_costs(io.StringIO(literal(NUMBERS[language], costs, gap))).data["cost"].tolist() == costs
        )


@pytest.mark.parametrize("language", CHARACTERS)
def test_characters_are_a_map(language):
    rng = random.Random(language)
    for gap in GAPS * 4:
        cells = random_cells(rng, rng.choice([".#", "# ,/", "#[({"]))
        text = literal(CHARACTERS[language], cells, gap)
        assert gg.Grid.from_text(text, "#") == gg.Grid(cells, "#"), text


def test_a_line_end_ends_a_row_of_matlab():
    assert gg.Grid.from_text("m = [0 1\n1 1; 0 0;\n1 0];") == gg.Grid(["01", "11", "00", "10"])


def damaged(text, rng):
    """The text cut short, or with a mark of its syntax lost, or with a stray one."""
    for at, mark in enumerate(text):
        if mark in "[](){}\"',":
            yield text[:at] + text[at + 1 :]
            yield text[:at] + rng.choice("[](){};") + text[at + 1 :]
            yield text[:at] + rng.choice("[](){};,") + text[at:]
    first_row = min(text.find(mark) for mark in ("0,", '".', "'.", "0L", "0u", "0.") if mark in text)
    yield from (text[:end] for end in range(first_row + 1, len(text)))


@pytest.mark.parametrize(
    ("styles", "language"), [(styles, language) for styles in (NUMBERS, CHARACTERS) for language in styles]
)
def test_a_damaged_literal_never_becomes_another_map(styles, language):
    rng, (floor, wall) = random.Random(language), "01" if styles is NUMBERS else ".#"
    cells = [[floor, wall, floor], [floor, wall, wall], [floor, floor, wall]]
    for gap in (", ", ",\n"):
        results = {text: outcome(text, wall) for text in damaged(literal(styles[language], cells, gap), rng)}
        assert [text for text, grid in results.items() if grid not in (None, gg.Grid(cells, wall))] == []
        assert None in results.values()


@pytest.mark.parametrize(
    "text",
    [
        '{"grid": [[0, 1]], "k": "2"}',
        '{"K": 2.0, "grid": ["01"]}',
        "{'k': 2, 'maze': [[0, 1]]}",
        "{grid: [[0, 1]], k: 2}",
        "int k = 2;\nint[][] grid = {{0, 1}};",
        "grid := [][]int{{0, 1}}\nk := 2",
    ],
)
def test_k_goes_with_any_literal(text):
    assert read_map(io.StringIO(text)) == MapFile(gg.Grid(["01"]), 2)


@pytest.mark.parametrize(
    "text",
    [
        "[[1.5, null], [2, 3]]",
        "[[1.5, NaN], [2, 3]]",
        '[["1.5", ""], ["2", "3"]]',
        "array([[1.5, np.nan], [2., 3.]])",
        "[[1.5, float('nan')], [2, 3]]",
        "double[][] costs = {{1.5, Double.NaN}, {2d, 3e0}};",
        "costs = [1.5 NaN; 2 3];",
    ],
)
def test_a_cost_can_be_missing(text):
    np.testing.assert_array_equal(gg.read_costs(io.StringIO(text)).data["cost"], [[1.5, np.nan], [2, 3]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("let grid = vec![vec![0; 3]; 2];", "out of place"),
        ("let grid = [[0; 3], [1; 3]];", "nothing is evaluated"),
        ("int[][] m = {{0, WALL}, {0, 0}};", "'WALL' is among numbers"),
        ("int m[4] = {0, 1,\n0, 0};", "one list"),
        ("grid = np.array([[0, 1], [0, 0]]).T", "out of place"),
        ("grid = [[0, 1]] * 3", "out of place"),
        ("grid <- matrix(c(0, 1, 0, 0), nrow = 2)", "out of place"),
        ("grid <- cbind(c(0, 1), c(0, 0))", "'cbind' could change the rows"),
        ("np.flipud([[0, 1], [0, 0]])", "could change the rows"),
        ("np.meshgrid([0, 1], [0, 0])", "could change the rows"),
        ("shuffleArray([[0, 1], [0, 0]])", "could change the rows"),
        ("auto m = flip({{0, 1}, {0, 0}});", "could change the rows"),
        ("[np.sign(2), np.sign(0)]", "could change the rows"),
        ('["01".toUpperCase(), "00"]', "out of place"),
        ("m = 1 - np.array([[0, 1], [0, 0]])", "nothing is evaluated"),
        ("m = ~np.array([[True, False]])", "nothing is evaluated"),
        ("m = 2 * [[0, 1]]", "nothing is evaluated"),
        ("[['0', '1'], ['0',, '0']]", "cell 2 is empty"),
        ("int[][] m = new int[3][3];", "looks like code"),
        ('grid = "010 000"', "looks like code"),
        ("grid = (0, 1),\n(0, 0),\n(1, 1)", "outside the map's brackets"),
        ("0 1\n[[0, 1], [0, 0]]", "outside the map's brackets"),
        ('{"grid": [[0, 1]], "k": "one"}', "keys"),
        ('["01",, "00"]', "one list"),
    ],
)
def test_code_that_would_have_to_be_run_is_refused(text, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.Grid.from_text(text, "1")

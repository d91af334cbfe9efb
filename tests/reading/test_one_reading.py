"""A text has one reading, as a map and as costs, and a grid's own text reads back as that grid."""

import io
import random

import numpy as np
import pytest

import gridgraph as gg

VALUES = [
    ["0", "1"],
    ["1"],
    list("0123"),
    ["1", "2", "3", "10"],
    ["0.0", "1.0"],
    ["1.000", "2.000"],
    ["0", "-1"],
]
SEPARATORS = [",", ", ", ";", "\t", " ", "  ", "|"]


@pytest.fixture
def rng(request):
    return random.Random(f"{request.node.name} {request.config.option.seed}")


def awkward_table(rng, separator):
    """Numbers, with any of the things that look like labels, margins, a size or a title around them."""
    values, width = rng.choice(VALUES), rng.randint(1, 5)
    rows = [rng.choices(values, k=width) for _ in range(rng.randint(1, 5))]
    size = rng.choice([[len(rows), width], [width, len(rows), 1], [len(rows)], [f"{len(rows)}x{width}"]])
    first, has_side = rng.randint(0, 1), rng.random() < 0.3
    if has_side:
        rows = [[str(number), *row] for number, row in enumerate(rows, first)]
    if rng.random() < 0.3:
        corner = rng.choice([[""], ["id"], []]) if has_side else []
        name = rng.choice(["{}", "{}", "V{}", "column{}"])
        rows.insert(0, corner + [name.format(col + first) for col in range(width)])
    if rng.random() < 0.2:
        rows.insert(0, list(map(str, size)))
    if rng.random() < 0.2:
        rows.insert(0, [rng.choice(["Level 2", "my costs", "# saved today", "Maze"])])
    if rng.random() < 0.2:
        before, after = [""] * rng.randint(0, 1), [""] * rng.randint(0, 1)
        rows = [before + row + after for row in rows]
        rows.insert(rng.choice([0, len(rows)]), [""] * len(rows[-1]))
    return "\n".join(map(separator.join, rows))


def cells_or_none(read, *arguments):
    try:
        return read(*arguments).tolist()
    except gg.GridGraphError:
        return None


def as_costs(text):
    return gg.read_costs(io.StringIO(text)).data["cost"]


def as_map(text, wall):
    return gg.Grid.from_text(text, wall).to_array()


@pytest.mark.parametrize("separator", [*SEPARATORS, ""])
def test_a_table_has_the_same_cells_as_a_map_and_as_costs(separator, rng):
    both = 0
    for _ in range(400):
        text = awkward_table(rng, separator)
        costs = cells_or_none(as_costs, text)
        for wall in (None, "1", "9") if costs else ():
            if cells := cells_or_none(as_map, text, wall):
                assert [list(map(float, row)) for row in cells] == costs, (text, wall)
                both += 1
    assert both > (100 if separator else 10)


@pytest.mark.parametrize("edge", ["1,0,0\n2,0,1\n3,0,0\n4,1,0", "1;2;3;4;5\n0;0;1;1;0", "0 1 2 3\n1 1 0 1"])
def test_an_edge_that_counts_is_labels_only_where_it_cannot_be_cells(edge):
    labelled = as_map(edge, None)
    for read in (as_costs, lambda text: as_map(text, "1")):
        with pytest.raises(gg.GridGraphError, match=r"labels or cells; .*index=False.*HxW"):
            read(edge)
    height, width = len(edge.splitlines()), len(edge.splitlines()[0]) // 2 + 1
    assert as_costs(f"{height}x{width}\n{edge}").shape == (height, width) != labelled.shape


@pytest.mark.parametrize("separator", ["\t", " ", ","])
@pytest.mark.parametrize("style", ["%.3f", "%9.3f", '"%.3f"', "%.3e", "%g"])
@pytest.mark.parametrize(("names", "line_end"), [(None, "\n"), ("c{}", "\r\n"), ("depth{}", "\n")])
def test_costs_as_savetxt_writes_them(style, separator, names, line_end):
    rng = np.random.default_rng(0)
    for scale in (1, 10, 1000) * 5:
        costs = rng.integers(1, 80, rng.integers(1, 6, 2)) * scale / 8 + 0.125
        header = separator.join(map(names.format, range(costs.shape[1]))) if names else ""
        np.savetxt(file := io.StringIO(), costs, style, separator, line_end, header)
        np.testing.assert_allclose(as_costs(file.getvalue()), costs, rtol=1e-3)


@pytest.mark.parametrize(
    "symbols",
    [
        "01SG",
        ".#SG",
        "0123",
        "12x ",
        "#., ",
        "#[]{}()",
        "#\"'\\/",
        "Maze #",
        "#-|=\t;",
        "■□\ufe0f\n",
        ["10", "11", "1", "2", "3"],
        ["-1", "0", "1.0", "True"],
        ["tree", "Rock", "id", "a b", "#X", "a-b"],
    ],
    ids=repr,
)
def test_to_text_reads_back(symbols, rng):
    for _ in range(150):
        width, wall = rng.randint(1, 5), [rng.choice(symbols)]
        cells = np.array([rng.choices(symbols, k=width) for _ in range(rng.randint(1, 5))])
        try:
            grid = gg.Grid(cells, wall)
        except gg.GridGraphError:
            continue
        assert gg.Grid.from_text(grid.to_text(), list(grid.wall_symbols)) == grid, grid.to_text()
        assert len(grid.to_text().split("\n")) == len(cells)


def test_to_text_is_plain_where_that_is_safe():
    assert gg.Grid(["#a #", "#..#"], "#").to_text() == "#a #\n#..#"
    assert gg.Grid([[10, 11]], [10]).to_text() == "10 11"
    column = gg.Grid([[21], [12]], wall=[1])
    assert gg.Grid.from_text(column.to_text(), [1]) == gg.Grid.from_text("2x1\n21\n12", [1]) == column

"""A drawn maze is read as the grid that was drawn, or refused. It is never read as another."""

import io
import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from drawn_mazes import STYLES, blocks, doors, lines, random_maze, random_walls, saved, scaled
from effort import seeds
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.errors import InputError


@pytest.fixture
def rng(request, seed):
    return np.random.default_rng([seed, request.config.option.seed or 0])


def read(image, **options):
    return gg.read_maze(saved(image), **options).to_array().tolist()


def assert_right_or_refused(file, cells):
    try:
        grid = gg.read_maze(file)
    except InputError:
        return
    assert grid.to_array().tolist() == cells.tolist()


def symbols(text):
    return np.array([list(row) for row in text.split()])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", seeds(24))
def test_a_drawn_maze_reads_back(style, seed):
    cells, file = style(np.random.default_rng(seed))
    assert gg.read_maze(file) == gg.Grid(cells)


@pytest.mark.parametrize("seed", seeds(120))
def test_a_maze_of_a_few_rooms_is_never_another(seed):
    rng = np.random.default_rng(seed)
    cells = random_maze(rng, 2, 3, posts=False)
    assert_right_or_refused(saved(lines(cells, rng.uniform(18, 40, 2), int(rng.integers(1, 8)))), cells)


@pytest.mark.parametrize("seed", seeds(12))
def test_a_large_maze_keeps_count_when_its_pitch_is_not_whole(rng):
    cells = random_maze(rng, 60, 90, posts=False)
    assert read(lines(cells, rng.uniform(5, 9, 2), width=1)) == cells.tolist()


def test_a_maze_of_thousands_of_columns():
    cells = np.where(random_walls(np.random.default_rng(0), 2, 10_000), "#", ".")
    cells[1, 0], cells[3, -1] = "S", "G"
    assert read(blocks(cells)) == cells.tolist()


@pytest.mark.parametrize("seed", seeds(80))
def test_a_picture_that_is_too_small_or_noisy_is_never_another_maze(rng):
    cells = random_maze(rng, posts=False)
    image = scaled(lines(cells, (20, 20), int(rng.integers(1, 9))), rng.uniform(0.1, 0.5), Image.LANCZOS)
    assert_right_or_refused(saved(image, "JPEG", quality=int(rng.integers(5, 95))), cells)


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "TIFF", "WEBP", "PPM"])
def test_every_format_of_picture(kind):
    cells = random_maze(np.random.default_rng(0), posts=False)
    assert gg.read_maze(saved(lines(cells).convert("RGB"), kind)) == gg.Grid(cells)


def test_one_bit_and_sixteen():
    cells = random_maze(np.random.default_rng(0))
    image = blocks(cells, (4, 4), (5, 5), margin=3)
    deep = Image.fromarray(np.asarray(image).astype(np.uint16) * 200 + 900)
    assert read(image.convert("1")) == read(deep) == read(deep, threshold=128) == cells.tolist()


def test_the_start_is_first_in_the_order_top_left_right_bottom():
    walls = random_walls(np.random.default_rng(0), 3, 3)
    places = doors(walls)
    for i, start in enumerate(places):
        for goal in places[i + 1 :]:
            cells = np.where(walls, "#", ".")
            cells[start], cells[goal] = "S", "G"
            assert read(blocks(cells, (2, 2), (9, 9), margin=4)) == cells.tolist()


def test_a_corner_that_is_cut_off_is_one_opening():
    cells = symbols("S.##### ..#...# #.#.#.# #...#.# #####G#")
    assert read(lines(cells)) == read(blocks(cells, (6, 6), (6, 6))) == cells.tolist()


@pytest.mark.parametrize("seed", seeds(12))
def test_lines_that_stop_short_of_their_posts_still_meet(rng):
    cells = random_maze(rng, posts=False)
    drawn = cells.copy()
    drawn[::2, ::2] = "."
    assert read(blocks(drawn, (2, 2), (14, 14), margin=5)) == cells.tolist()


@pytest.mark.parametrize("seed", seeds(24))
def test_captions_and_arrows_in_the_margin_are_left_out(rng):
    cells = random_maze(rng, posts=False)
    image = lines(cells, margin=40)
    pen = ImageDraw.Draw(image)
    pen.text((4, 2), "Maze No. 7: help the mouse", "black", font_size=16)
    pen.text((30, image.height - 16), "page 3", "gray")
    for row, col in np.argwhere((cells == "S") | (cells == "G")).tolist():
        x, y = 40 + 10 * col, 40 + 10 * row
        pen.regular_polygon((x, y, 6), 3, fill="red")  # It stands half inside the opening.
    assert read(image) == cells.tolist()


@pytest.mark.parametrize("seed", seeds(120))
def test_a_scribble_that_is_no_wall_never_changes_the_maze(rng):
    cells = random_maze(rng, posts=False)
    image = lines(cells, width=int(rng.integers(1, 8)), margin=25)
    x, y = rng.uniform(0, image.size)
    side, pen = rng.uniform(4, 40), ImageDraw.Draw(image)
    if rng.random() < 0.5:
        pen.line((x, y, x + side, y + side), "black", int(rng.integers(1, 4)))
    else:
        pen.text((x, y), "SX", "black", font_size=side)
    assert_right_or_refused(saved(image), cells)


@pytest.mark.parametrize("seed", seeds(40))
def test_light_blocks_on_dark_are_never_another_maze(rng):
    cells, side = random_maze(rng, 2, 6), rng.integers(1, 9)
    image = blocks(cells, (side, side), (side, side), rng.choice([0, side, 20]))
    assert_right_or_refused(saved(ImageOps.invert(image)), cells)


@pytest.mark.parametrize("openings", [0, 1, 3, 4])
@pytest.mark.parametrize("seed", seeds(16))
def test_other_than_two_openings_are_refused(rng, openings):
    walls = random_walls(rng, *rng.integers(3, 7, 2))
    for place in rng.choice(doors(walls), openings, replace=False):
        walls[tuple(place)] = False
    wall, margin = rng.choice([2, 8]), rng.choice([0, 8, 11])
    with pytest.raises(InputError, match=f"has {openings} openings? in its outer wall"):
        read(blocks(np.where(walls, "#", "."), (wall, wall), (8, 8), margin))


def test_a_wide_opening_is_refused():
    with pytest.raises(InputError, match="wider than a passage"):
        read(lines(symbols("#...##### #...#...# #.###.#.# #.....#.# #.#####.# #...#...# #######.#")))


def noise(rng):
    return Image.fromarray(rng.integers(0, 256, rng.integers(40, 200, 2), np.uint8))


def photograph(rng):
    return ImageOps.autocontrast(noise(rng).filter(ImageFilter.GaussianBlur(rng.uniform(1, 8))))


def rotated(rng):
    angle = rng.choice([rng.uniform(2, 6), rng.uniform(6, 88)])
    return lines(random_maze(rng, 8, 14)).rotate(angle, Image.BICUBIC, expand=True, fillcolor="white")


def round_maze(rng):
    image = Image.new("L", (240, 240), 255)
    for radius in range(20, 120, 16):
        gap = rng.uniform(0, 360)
        ImageDraw.Draw(image).arc((120 - radius,) * 2 + (120 + radius,) * 2, gap + 15, gap, 0, 3)
    return image


def hexagonal(rng):
    image = Image.new("L", (240, 220), 255)
    for row, col, side in np.argwhere(rng.random((9, 9, 6)) < 0.4):
        turns = np.radians([60 * side + 30, 60 * side + 90])
        xs, ys = 25 + 20.8 * (col + row % 2 / 2) + 12 * np.cos(turns), 25 + 18 * row + 12 * np.sin(turns)
        ImageDraw.Draw(image).line(list(zip(xs, ys, strict=True)), 0, 2)
    return image


def unevenly_spaced(rng):
    ink = random_maze(rng, 8, 14) == "#"
    widths = np.where(np.arange(ink.shape[1]) % 2, rng.integers(6, 30, ink.shape[1]), 2)
    return blocks(np.where(ink.repeat(widths, 1), "#", "."), (2, 1), (12, 1))


@pytest.mark.parametrize("picture", [noise, photograph, rotated, round_maze, hexagonal, unevenly_spaced])
@pytest.mark.parametrize("seed", seeds(16))
def test_a_picture_with_no_lattice_is_refused(rng, picture):
    with pytest.raises(InputError, match="regular lattice"):
        read(picture(rng))


@pytest.mark.parametrize("seed", seeds(8))
def test_any_few_pixels_are_refused_cleanly(rng):
    for _ in range(100):
        pixels = (rng.random(rng.integers(1, 5, 2)) < rng.random()).repeat(rng.integers(1, 4), 0)
        with pytest.raises(InputError):
            read(Image.fromarray(pixels))


SMALL = symbols("#S##### #.#...# #.#.#.# #...#.# #####G#")


def test_a_faint_wall_needs_a_threshold():
    image = lines(SMALL)
    ImageDraw.Draw(image).line((33, 30, 47, 30), (190, 190, 190), 2)
    with pytest.raises(InputError, match=r"row 3[01], column 4[01], .* give threshold="):
        read(image)
    assert read(image, threshold=100) == SMALL.tolist()
    ImageDraw.Draw(image).line((32, 30, 49, 30), (190, 190, 190), 2)
    assert read(image, threshold=220)[2][3] == "#"


def test_a_coloured_block_is_not_taken_for_a_wall():
    image = blocks(SMALL, (8, 8), (8, 8)).convert("RGB")
    image.paste("red", (24, 8, 32, 16))
    with pytest.raises(InputError, match="could be a wall or a passage"):
        read(image)
    assert read(image, threshold=40) == SMALL.tolist()


def test_a_drawn_solution_is_refused_until_a_threshold_removes_it():
    image = lines(SMALL)
    ImageDraw.Draw(image).line([(20, 10), (20, 40), (40, 40), (40, 20), (60, 20), (60, 50)], "red", 3)
    with pytest.raises(InputError, match="drawn solution"):
        read(image)
    assert read(image, threshold=40) == SMALL.tolist()


@pytest.mark.parametrize("threshold", ["dark", 0.5, 300, float("nan")])
def test_a_bad_threshold_is_named(threshold):
    with pytest.raises(InputError, match="the threshold is"):
        read(lines(SMALL), threshold=threshold)


def test_a_file_that_is_no_picture_is_refused():
    with pytest.raises(InputError, match="read_grid"):
        gg.read_maze(io.StringIO("#S#\n#G#\n"))


def run(line):
    return CliRunner().invoke(main, shlex.split(line), input=saved(lines(SMALL, width=5)).read())


def test_in_a_command_k_counts_walls():
    answers = [json.loads(run(f"solve --maze --json -k {k}").stdout) for k in (0, 1)]
    assert [answer["cost"] for answer in answers] == [12, 8]
    assert (answers[0]["start"], answers[0]["goal"]) == ([0, 1], [4, 5])
    assert "the threshold is 300" in run("tradeoff --maze --threshold 300").output


@pytest.mark.parametrize("option", ["--wall 0", "--costs", "--no-markers"])
def test_options_that_contradict_maze_are_refused(option):
    result = run(f"solve --maze {option}")
    assert result.exit_code != 0
    assert "--maze takes no" in result.output

"""Random mazes, and the ways in which people draw them."""

import io

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image, ImageDraw


def random_walls(rng, rows, cols, loops=0.0):
    """A closed maze of rows x cols rooms, by depth-first search, less a share of its inner walls."""
    walls = np.ones((2 * rows + 1, 2 * cols + 1), bool)
    walls[1, 1], stack = False, [(1, 1)]
    while stack:
        row, col = stack[-1]
        around = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        new = [(r, c) for r, c in around if 0 < r < 2 * rows and 0 < c < 2 * cols and walls[r, c]]
        if not new:
            stack.pop()
            continue
        r, c = new[rng.integers(len(new))]
        walls[r, c] = walls[(row + r) // 2, (col + c) // 2] = False
        stack.append((r, c))
    is_side = np.indices(walls.shape).sum(axis=0) % 2 == 1
    walls[1:-1, 1:-1] &= ~(is_side & (rng.random(walls.shape) < loops))[1:-1, 1:-1]
    return walls


def doors(walls):
    """Where the outer wall can be opened, in the order in which a start is preferred."""
    height, width = walls.shape
    rows, cols = range(1, height, 2), range(1, width, 2)
    top, bottom = ([(row, col) for col in cols] for row in (0, height - 1))
    left, right = ([(row, col) for row in rows] for col in (0, width - 1))
    return top + left + right + bottom


def random_maze(rng, least=4, most=14, posts=True):
    """The symbols of a maze. Without `posts`, a post that no wall meets is open."""
    walls = random_walls(rng, *rng.integers(least, most + 1, 2), loops=rng.choice([0, 0.15]))
    places = doors(walls)
    while True:
        start, goal = (places[i] for i in sorted(rng.choice(len(places), 2, replace=False)))
        if posts or np.abs(np.subtract(start, goal)).sum() > 2:  # Else the two would be one gap.
            break
    walls[start] = walls[goal] = False
    if not posts:
        around = np.pad(walls, 1)
        met = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
        walls[::2, ::2] = met[::2, ::2]
    cells = np.where(walls, "#", ".")
    cells[start], cells[goal] = "S", "G"
    return cells


def segments(cells):
    """Each wall as ((x, y), (x, y)), in rooms."""
    return [
        ((col // 2, row // 2), ((col + 1) // 2, (row + 1) // 2))
        for row, col in np.argwhere(cells == "#").tolist()
        if (row + col) % 2
    ]


def blocks(cells, wall=(1, 1), passage=(1, 1), margin=0):
    """Filled rectangles. The sizes are in pixels, down and across."""
    ink = cells == "#"
    for axis in (0, 1):
        ink = ink.repeat(np.resize([wall[axis], passage[axis]], ink.shape[axis]), axis)
    return Image.fromarray(np.where(np.pad(ink, margin), 0, 255).astype(np.uint8))


def lines(cells, pitch=(20, 20), width=2, margin=10, round_ends=False, ink="black", paper="white", outer=0):
    """Pillow's lines, which are not smoothed and stop halfway across a post. `outer` widens the border."""
    rooms = np.array(cells.shape[::-1]) // 2
    size = np.ceil(rooms * pitch + 2 * margin + 1).astype(int)
    image = Image.new("RGBA", tuple(size.tolist()), paper)
    pen = ImageDraw.Draw(image)
    for segment in segments(cells):
        ends = [tuple(np.rint(np.multiply(end, pitch) + margin).tolist()) for end in segment]
        is_outer = any(a == b and a in (0, last) for a, b, last in zip(*segment, rooms, strict=True))
        pen.line(ends, ink, width + outer * is_outer)
        for x, y in ends if round_ends else ():
            pen.ellipse((x - width // 2, y - width // 2, x + width // 2, y + width // 2), ink)
    return image


def plotted(cells, pitch, width, cap, title=None, colour="black", snap=True, **saving):
    """Matplotlib's smoothed lines. Sizes are in pixels."""
    rooms = np.array(cells.shape[::-1]) // 2
    size = rooms * pitch + 100
    figure = Figure(figsize=size / 72, dpi=72)
    axes = figure.add_axes((*(50 / size), *(1 - 100 / size)), xlim=(0, rooms[0]), ylim=(rooms[1], 0))
    style = {"linewidths": width, "capstyle": cap, "colors": colour, "snap": snap, "clip_on": False}
    axes.add_collection(LineCollection(segments(cells), **style), autolim=False)
    axes.set_axis_off()
    if title:
        axes.set_title(title, pad=width + 6, color=colour)
    figure.savefig(file := io.BytesIO(), format="png", **saving)
    return Image.open(file)


def saved(image, kind="PNG", **options):
    (image.convert("RGB") if kind == "JPEG" else image).save(file := io.BytesIO(), kind, **options)
    file.seek(0)
    return file


def scaled(image, factors, resampling):
    return image.resize(tuple(np.rint(np.multiply(image.size, factors)).astype(int).tolist()), resampling)


# Each style takes a generator, and gives a maze's symbols and a file that shows it.


def equal_blocks(rng):
    cells, side = random_maze(rng, posts=rng.random() < 0.5), rng.integers(1, 13)
    return cells, saved(blocks(cells, (side, side), (side, side), rng.choice([0, side, 17])))


def unequal_blocks(rng):
    cells = random_maze(rng)
    return cells, saved(blocks(cells, rng.integers(1, 12, 2), rng.integers(1, 20, 2), rng.integers(0, 30)))


def scattered_blocks(rng):
    """Blocks that are not on every other row and column, in a box of any size."""
    cells = np.pad(np.where(rng.random(rng.integers(8, 20, 2)) < 0.35, "#", "."), 1, constant_values="#")
    cells[0, rng.integers(1, 8)], cells[-1, rng.integers(1, 8)] = "S", "G"
    side = rng.integers(1, 13)
    return cells, saved(blocks(cells, (side, side), (side, side), rng.integers(0, 30)))


def resized_blocks(rng):
    cells = random_maze(rng)
    image = blocks(cells, (8, 8), (8, 8), rng.choice([0, 13]))
    return cells, saved(scaled(image, rng.uniform(0.5, 1.7, 2), rng.choice(list(Image.Resampling))))


def pillow_lines(rng):
    cells, width = random_maze(rng, posts=False), int(rng.integers(1, 9))
    pitch = rng.uniform(2 * width + 4, 40, 2)
    return cells, saved(lines(cells, pitch, width, rng.choice([0, 5, 30]), round_ends=width in (5, 7)))


def bold_border(rng):
    cells = random_maze(rng, posts=False)
    return cells, saved(
        lines(cells, rng.uniform(18, 40, 2), int(rng.integers(1, 4)), outer=rng.integers(1, 6))
    )


def resized_lines(rng):
    cells = random_maze(rng, posts=False)
    image = lines(cells, (24, 24), int(rng.integers(3, 7)))
    return cells, saved(scaled(image, rng.uniform(0.35, 1.5, 2), rng.choice(list(Image.Resampling))))


def jpeg(rng):
    cells = random_maze(rng, posts=False)
    image = lines(cells, rng.uniform(12, 30, 2), int(rng.integers(1, 6)))
    return cells, saved(image, "JPEG", quality=int(rng.integers(40, 95)))


def jpeg_blocks(rng):
    cells, side = random_maze(rng), rng.integers(3, 13)
    return cells, saved(
        blocks(cells, (side, side), (side, side), 9), "JPEG", quality=int(rng.integers(40, 95))
    )


def coloured(rng):
    cells, clear = random_maze(rng, posts=False), (0, 0, 0, 0)
    schemes = [("navy", "ivory"), ("black", clear), ("white", clear), ("white", "black"), ("gold", "navy")]
    ink, paper = [*schemes, ("silver", "white")][rng.integers(6)]
    width, margin = int(rng.integers(1, 6)), rng.choice([0, 12])
    return cells, saved(lines(cells, rng.uniform(16, 30, 2), width, margin, ink=ink, paper=paper))


def matplotlib_lines(rng):
    cells, width = random_maze(rng, posts=False), rng.choice([rng.uniform(0.8, 3), rng.uniform(3, 12)])
    pitch, cap = rng.uniform(2 * width + 5, 40, 2), rng.choice(["butt", "round", "projecting"])
    title, snap, transparent = rng.choice(["", "Find the way"]), *(rng.random(2) < 0.5).tolist()
    image = plotted(cells, pitch, width, cap, str(title), snap=snap, transparent=transparent)
    return cells, saved(image, "PNG" if transparent else "JPEG")


def heavy_round_lines(rng):
    cells, pitch = random_maze(rng, posts=False), rng.uniform(14, 36)
    return cells, saved(plotted(cells, (pitch, pitch), pitch * rng.uniform(0.35, 0.7), "round", snap=False))


STYLES = [
    equal_blocks,
    unequal_blocks,
    scattered_blocks,
    resized_blocks,
    pillow_lines,
    bold_border,
    resized_lines,
    jpeg,
    jpeg_blocks,
    coloured,
    matplotlib_lines,
    heavy_round_lines,
]

"""matplotlib's plumbing: finding it, making figures, writing a user's text, and saving."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from gridgraph.errors import InputTypeError, missing_extra
from gridgraph.io.atomic import Target, checked_suffix, replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STILL_SUFFIXES = (".png", ".svg", ".pdf")
# For any text that holds a user's words: a dollar sign or backslash is not markup.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}

_Kind = TypeVar("_Kind")


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise missing_extra("pictures need matplotlib", "plot") from None


def require_kind(value: object, kind: type[_Kind], hint: str = "") -> _Kind:
    if not isinstance(value, kind):
        raise InputTypeError(f"expected a {kind.__name__}, not {type(value).__name__}{hint}")
    return value


def figure_or_new(figure: Figure | None, inches: tuple[float, float]) -> Figure:
    """The caller's figure, or a new one that pyplot and notebooks will show."""
    require_matplotlib()
    if figure is None:
        import matplotlib.pyplot as plt
        from matplotlib.layout_engine import ConstrainedLayoutEngine

        figure = plt.figure(figsize=inches, layout=ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.07))
    show_once(figure)
    return figure


def show_once(figure: Figure, html: str = "") -> None:
    """Have a notebook show the figure once, and as `html` if there is any.

    A notebook shows a cell's value, and then each figure that is still open, so this one closes when shown.
    """
    vars(figure)["_repr_mimebundle_"] = partial(_when_shown, figure, html)


def _when_shown(figure: Figure, html: str, **_: object) -> dict[str, str]:
    import matplotlib.pyplot as plt

    if plt.get_backend().endswith("inline"):  # A window or a widget would vanish if it were closed.
        plt.close(figure)
    return {"text/html": html} if html else {}


def axes_or_new(ax: Axes | None, inches: tuple[float, float]) -> Axes:
    return figure_or_new(None, inches).add_subplot() if ax is None else ax


def points_per_unit(ax: Axes, width: float, height: float) -> float:
    """About how large a data unit will be, if the axes show this much with equal scales."""
    room = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return float(min(room.width / width, room.height / height) * 72 / ax.figure.dpi)


def legible(text: str, longest: int = 40) -> str:
    """A user's text, shortened, with an escape for each character that the font could not draw."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    font = get_font(findfont(FontProperties()))
    escaped = "".join(
        char if char.isprintable() and font.get_char_index(ord(char)) else ascii(char)[1:-1]
        for char in text[: longest + 1]
    )
    return escaped if len(escaped) <= longest else escaped[: longest - 1] + "…"


def text_inches(text: str, points: float) -> tuple[float, float]:
    """The width and height of some lines of text."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, lines = FontProperties(size=points), text.splitlines()
    widths = [text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines]
    return max(widths, default=0) / 72, len(lines) * 1.25 * points / 72


def short_number(cost: float) -> str:
    """A cost in about three digits, to fit on a cell or an edge."""
    return f"{cost:.0f}" if 100 <= cost < 1e7 else f"{cost:.3g}"


def legend_below(axes: Sequence[Axes], most_columns: int = 4) -> None:
    """A key to whatever has a label, under one axes, or under the figure that several share."""
    handles: dict[str, Any] = {}
    for ax in axes:
        handles |= {label: handle for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    if not handles:
        return
    style: dict[str, Any] = {
        "ncols": math.ceil(len(handles) / math.ceil(len(handles) / most_columns)),
        "frameon": False,
        "fontsize": 9,
        "handlelength": 1.4,
        "handletextpad": 0.5,
        "columnspacing": 1.4,
    }
    entries = list(handles.values()), list(handles)
    if len(axes) == 1:
        legend = axes[0].legend(*entries, loc="upper center", bbox_to_anchor=(0.5, 0), **style)
    else:
        legend = axes[0].figure.legend(*entries, loc="outside lower center", **style)
    for text in legend.get_texts():
        text.set(**LITERAL)
    for line in legend.get_lines():  # On the map they scale with the cells.
        line.set(markersize=8, linewidth=max(min(line.get_linewidth(), 2.5), 1.5))
        line.set_markeredgewidth(min(line.get_markeredgewidth(), 0.9))


def save_picture(picture: Axes | Figure, path: Target, *, dpi: float = 150) -> None:
    """Save a picture as PNG, SVG or PDF, by the suffix. If that fails, an existing file is left as it was."""
    suffix = checked_suffix(path, STILL_SUFFIXES, "a still picture")
    require_matplotlib()
    from matplotlib.figure import Figure

    figure = require_kind(getattr(picture, "figure", picture), Figure)
    with replacing(path) as file:
        figure.savefig(file, format=suffix[1:], dpi=dpi, bbox_inches="tight")

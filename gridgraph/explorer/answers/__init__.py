"""What the page can ask about a formulation. Each answer is the library's, in a form to draw."""

from collections.abc import Callable

from gridgraph.explorer.answers import cell, checks, curve, design, layers, route, savings
from gridgraph.explorer.wire import Message

QUESTIONS: dict[str, Callable[..., Message]] = {
    "route": route.route,
    "steps": route.steps,
    "layers": layers.layers,
    "search": layers.search,
    "inspect": cell.inspect,
    "curve": curve.curve,
    "savings": savings.savings,
    "ties": checks.ties,
    "agreement": checks.agreement,
    "size": checks.size,
    "approaches": checks.approaches,
    "machine": design.machine,
    "examination": design.examination,
    "follow": design.follow,
}

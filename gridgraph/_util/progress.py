"""A progress bar on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 1


@contextmanager
def progress_bar(description: str, total: int | None, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar. It clears itself, and a pipe gets nothing."""
    if not shown:
        yield lambda done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    if not (console.is_terminal or console.is_jupyter):
        yield lambda done: None  # A bar that is merely disabled prints a blank line in rich 13.
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda done: bar.advance(task, done)


@contextmanager
def late_progress(description: str) -> Iterator[Callable[[], None]]:
    """Yield a function that counts one step. The bar appears only once the work has proved long."""
    began, steps, advance = time.monotonic(), 0, None
    with ExitStack() as stack:

        def step() -> None:
            nonlocal steps, advance
            steps += 1
            if advance is None and time.monotonic() - began > _QUIET_SECONDS:
                advance = stack.enter_context(progress_bar(description, None))
            if advance is not None:
                advance(steps)
                steps = 0

        yield step

"""How long the explorer takes from an edit to the redrawn picture, in Chromium: python -m benchmarks.explorer

It needs Chromium on the PATH, and pip install -e ".[browser]". The explorer's tests and its screenshot drive
the page with the same few tools, and the tests drive Firefox too.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

import gridgraph as gg
from benchmarks.timing import figure, print_table
from gridgraph.families import make_map

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
# Both browsers keep calling home. With no proxy and no names, they reach only the address given them.
OPTIONS = {
    "chromium": {
        "args": [
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
    },
    "firefox": {
        "channel": "moz-firefox",  # Stock Firefox over WebDriver BiDi, in place of Playwright's own build.
        "firefox_user_prefs": {
            "network.proxy.type": 0,
            "network.dns.disabled": True,
            "browser.download.alwaysOpenPanel": False,  # It would take the focus from the page.
        },
    },
}
LAPTOP = {"width": 1366, "height": 700}

TARGETS = {100: 50, 1000: 300}  # Milliseconds, for a map with this side.
CASES = [("noise", "Route"), ("maze", "Route"), ("noise", "Layers")]
EDITS = 7

# From the press of the button until the frame with the new answer has been painted.
TIME_NEXT_EDIT = """explorer => {
  window.redrawn = new Promise((resolve) => {
    explorer.addEventListener("pointerdown", (press) => {
      const watcher = new MutationObserver(() => {
        if (explorer.ariaBusy === "true") return;
        watcher.disconnect();
        setTimeout(() => resolve(performance.now() - press.timeStamp));
      });
      watcher.observe(explorer, { attributeFilter: ["aria-busy"] });
    }, { once: true });
  });
}"""


def program_of(browser: str) -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS[browser])), None)


def at_home_in(folder: Path | str) -> dict[str, str]:
    """The environment for a program that must neither read the user's settings nor add to them."""
    settings = ("XDG_", "JUPYTER_", "IPYTHON", "MARIMO_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    return kept | {"HOME": str(folder)}


@contextmanager
def launched(name: str, downloads: Path | None = None) -> Iterator[Browser]:
    program = program_of(name)
    if program is None:
        raise SystemExit(f"This needs {name.title()} on the PATH.")
    with (
        tempfile.TemporaryDirectory() as home,
        sync_playwright() as playwright,
        playwright[name].launch(
            executable_path=program, env=at_home_in(home), downloads_path=downloads, **OPTIONS[name]
        ) as browser,
    ):
        yield browser


@contextmanager
def serving(*arguments: object) -> Iterator[str]:
    """Run `gridgraph explore`, and give its address."""
    command = [sys.executable, "-m", "gridgraph", "explore", "--no-browser", *map(str, arguments)]
    with (
        tempfile.TemporaryDirectory() as drafts,  # In place of the user's, unless a folder is named.
        subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env={"GRIDGRAPH_DRAFTS": drafts, **os.environ}
        ) as process,
    ):
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def wait_until_drawn(page: Page) -> None:
    page.locator(".explorer[aria-busy=false]").wait_for()
    page.evaluate("new Promise(requestAnimationFrame)")


def point_of(page: Page, row: int, col: int, panel: int = 0) -> tuple[float, float]:
    """Where a cell of the level on show is in the window."""
    wait_until_drawn(page)
    find = """({ app }, [row, col, panel]) => {
      const { originX, originY, scale } = app.stage.frames[panel];
      const { left, top } = app.stage.canvas.getBoundingClientRect();
      return [left + originX + (col + 0.5) * scale, top + originY + (row + 0.5) * scale];
    }"""
    return tuple(page.locator(".explorer").evaluate(find, [row, col, panel]))


def edit_times(page: Page, side: int) -> list[float]:
    """Each click follows a pause, so the slower questions of the last edit are still being answered."""
    times = []
    for edit in range(EDITS):
        page.mouse.move(*point_of(page, side // 2, side // 4 + edit * side // 20))
        page.wait_for_timeout(300)
        page.locator(".explorer").evaluate(TIME_NEXT_EDIT)
        page.mouse.down()
        times.append(page.evaluate("window.redrawn"))
        page.mouse.up()
    return times


def rows(browser: Browser, folder: Path) -> Iterator[list[str]]:
    for side, target in TARGETS.items():
        for family, view in CASES:
            file = folder / "map.txt"
            file.write_text(gg.Grid(make_map(family, (side, side))).to_text())
            with serving(file) as address, browser.new_page(viewport=LAPTOP) as page:
                page.goto(address)
                page.get_by_role("button", name=view, exact=True).click()
                times = edit_times(page, side)
            figures = statistics.median(times), max(times), target
            yield [f"{side} x {side} {family}", view, *map(figure, figures)]


def main() -> None:
    with launched("chromium") as browser, tempfile.TemporaryDirectory() as folder:
        title = f"From a click to the redrawn view, breaking one wall, over {EDITS} edits"
        print_table(title, ["map", "view", "median ms", "worst ms", "target ms"], rows(browser, Path(folder)))


if __name__ == "__main__":
    main()

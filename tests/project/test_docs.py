"""Every pycon, python and console block in the docs runs, page by page, and does what it shows."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from effort import slow

import gridgraph as gg
from gridgraph.checker import Verdict
from gridgraph.cli import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW_PAGES = {"checking.md", "formulations.md", "guide-formulation.md", "guide-testing.md", "languages.md"}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PRELUDE = f"""
python() {{ {shlex.quote(sys.executable)} "$@"; }}
gridgraph() {{ python -m gridgraph "$@"; }}
"""


def exit_status_for(output):
    """The status that docs/reference.md promises for a command which prints this."""
    if re.search(r"^Error: ", output, re.MULTILINE):
        return 2
    failures = [verdict.upper() for verdict in Verdict if verdict != Verdict.PASSED]
    in_a_table = rf"\d+ files on .* ({'|'.join(failures).lower()})"
    return (
        1
        if re.search(rf"^({'|'.join(failures)}|FAILED|Different|{in_a_table})\b", output, re.MULTILINE)
        else 0
    )


def run_console(block):
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"{PRELUDE}exec 2>&1\n{command}"],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "COLUMNS": "100", "LINES": "50"},
        )
        shown = f"$ {command}\n{result.stdout}"
        assert doctest.OutputChecker().check_output(expected, result.stdout, FLAGS), shown
        assert result.returncode == exit_status_for(expected), shown


@pytest.mark.parametrize(
    "block",
    [
        "$ false\n",
        "$ false | cat\n",
        "$ gridgraph solve missing.txt\n...\n",
        "$ echo 'Error: no'\nError: no\n",
    ],
)
@pytest.mark.posix
def test_an_example_with_the_wrong_exit_status_fails(block):
    with pytest.raises(AssertionError):
        run_console(block)


@pytest.mark.parametrize(
    "page", [slow(page) if page.name in SLOW_PAGES else page for page in PAGES], ids=lambda page: page.name
)
@pytest.mark.posix
def test_the_examples_on_a_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL):
        if language == "python":
            # A first line such as "# tolls.py" says that the reader saves the block.
            if saved := re.match(r"# (\w+\.py)\n", block):
                Path(saved[1]).write_text(block)
            if not (saved and "input()" in block):  # A later command runs such a program.
                exec(block, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names.update(test.globs)
        elif language == "console":
            run_console(block)
        else:
            assert language in ("sh", "text"), f"a block in {language!r} would not be run"


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from the headings: in lower case, with no punctuation, and hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)[^)]*\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_broken_link_would_be_noticed(tmp_path):
    good, bad = ["a.md", "#is-k-0-1", "a.md#is-k-0-1"], ["b.md", "#gone", "a.md#gone", "#comment"]
    links = " ".join(f"[text]({link})" for link in good + bad)
    (tmp_path / "a.md").write_text(f"## Is `k` 0-1?\n```python\n# comment\n```\n{links}\n")
    assert broken_links(tmp_path / "a.md") == bad


def test_every_slow_page_exists():
    assert SLOW_PAGES - {page.name for page in PAGES} == set()


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


def test_the_reference_has_every_public_name_and_command():
    reference = (ROOT / "docs" / "reference.md").read_text()
    assert [name for name in (*gg.__all__, *COMMANDS) if not re.search(rf"`{name}\b", reference)] == []

"""gridgraph explore"""

import asyncio
import threading
import webbrowser
from typing import Any

import click

from gridgraph.cli.options import ends, maps, rules
from gridgraph.cli.options.saved import revised_choice
from gridgraph.errors import InputError, brief
from gridgraph.explorer import require_library
from gridgraph.explorer.board import board_of
from gridgraph.explorer.examples import FIRST_EXAMPLE
from gridgraph.explorer.menu import Menu
from gridgraph.explorer.menu.budgets import budget_of
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.explorer.wire import Message
from gridgraph.explorer.workspace import Workspace
from gridgraph.io.files import read_bytes
from gridgraph.io.maps import MapFile
from gridgraph.io.rule_names import is_built_in


def _shared_options(command: Any) -> Any:
    """Those of the other commands, but for their FILE, which is standard input when it is left out."""
    for option in reversed(maps.OPTIONS[1:] + ends.OPTIONS + rules.BUDGET_OPTIONS + rules.OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("file", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@_shared_options
def command(
    port: int, no_browser: bool, start: tuple[str, ...], goal: tuple[str, ...], **others: Any
) -> None:
    """Edit a map and a rule in the browser, and watch the layers change.

    With no FILE it starts on an example, and with - it reads standard input. FILE is never written. A rule
    from --rule FILE.py:NAME is loaded again whenever its file is saved.
    """
    require_library("aiohttp")
    from gridgraph.explorer.server import Server

    reading = maps.MapOptions(*map(others.pop, maps.MapOptions._fields))
    choice = rules.RuleOptions(*map(others.pop, rules.RuleOptions._fields))
    choice.require_consistent(takes_budget=True)
    found = _example(reading) if reading.file is None else reading.read(choice.counted, [])
    board, menu = board_of(found.grid, *ends.chosen(found, start, goal)), Menu()
    server = Server(Workspace(board, menu, _choices(menu, choice, found), choice.max_states), port)
    click.echo(server.url)
    click.echo("The explorer is at that address until you press Ctrl-C.", err=True)
    if not no_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    asyncio.run(server.serve())


def _choices(menu: Menu, options: rules.RuleOptions, found: MapFile) -> list[Message]:
    """The rule, and the one to compare it with if the file has saved that."""
    first = _first_choice(menu, options, found)
    second = found.document and found.document.choices[1]
    return [first, second] if second and menu.adopt(second) else [first]


def _first_choice(menu: Menu, options: rules.RuleOptions, found: MapFile) -> Message:
    file = None if options.rule is None or is_built_in(options.rule) else _rule_file(options.rule)
    has_code = options.spending or options.refilling or options.compiles
    if file and has_code:
        raise InputError(
            "the explorer loads a rule file as it is; write the AtMost or gg.compiled(...) in that file"
        )
    if found.document and not (options.fewest_walls or has_code):
        choice = revised_choice(options, found.document.choices[0], menu, found.grid)
        if options.counts_walls:
            return choice
    elif file:
        choice = menu.choose(file)
    else:
        return menu.choose(options.for_file(found, takes_budget=True)[0])
    return (
        choice if options.k is None else choice | {"budget": budget_of(options.k, options.meter(found.grid))}
    )


def _example(reading: maps.MapOptions) -> MapFile:
    if any(value not in (None, False, (), {}) for value in reading):
        raise InputError("the options that say how to read a map need a FILE, or - for standard input")
    return MapFile(FIRST_EXAMPLE.grid)


def _rule_file(reference: str) -> RuleFile:
    """The file must be there. What is wrong inside it shows in the page, where it can be seen to heal."""
    file = RuleFile(reference)
    if not file.path or not file.name.isidentifier():
        raise InputError(f"expected FILE.py:NAME, not {brief(reference)}")
    read_bytes(file.path)
    return file

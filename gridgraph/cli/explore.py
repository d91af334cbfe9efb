"""gridgraph explore"""

import asyncio
import threading
import webbrowser
from typing import Any

import click

from gridgraph.cli.options import ends, maps, rules
from gridgraph.errors import InputError, brief
from gridgraph.explorer import require_library
from gridgraph.explorer.examples import FIRST_EXAMPLE
from gridgraph.explorer.menu import RuleFile
from gridgraph.explorer.session import Explorer
from gridgraph.io.files import read_bytes
from gridgraph.io.maps import MapFile
from gridgraph.io.rule_files import is_built_in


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
    grid, header_k = _example(reading) if reading.file is None else reading.read(choice.counted, [])
    places = ends.places(grid, start, "start"), ends.places(grid, goal, "goal")
    if choice.rule is None or is_built_in(choice.rule):
        rule, _ = choice.with_budget(grid, header_k)
        explorer = Explorer(grid, rule, *places, max_states=choice.max_states)
    else:
        if choice.crossing or choice.spending or choice.refilling:
            raise InputError(
                "the explorer can add only --entering to a rule file; write the AtMost in that file"
            )
        if choice.compiles:
            raise InputError("the explorer loads a rule file as it is; write gg.compiled(...) in that file")
        budget = None if choice.k is None else {"k": choice.k, "entering": choice.counted}
        explorer = Explorer(
            grid, _rule_file(choice.rule), *places, budget=budget, max_states=choice.max_states
        )

    server = Server(explorer, port)
    click.echo(server.url)
    click.echo("The explorer is at that address until you press Ctrl-C.", err=True)
    if not no_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    asyncio.run(server.serve())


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

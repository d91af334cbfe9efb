"""The command line. Each command is the `command` of the module with its name, and is thin."""

import atexit
import gc
import sys
from importlib import import_module
from typing import IO, Any

import click

from gridgraph._util.streams import prepare_streams
from gridgraph.errors import FileError, GridGraphError, printable

COMMANDS = (
    "solve",
    "explore",
    "tradeoff",
    "compare",
    "export",
    "examine",
    "distinguish",
    "problems",
    "answer",
    "check",
    "generate",
    "scenarios",
)

EXIT_DISAGREEMENT = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def source_of(name: str) -> str | IO[bytes]:
    """What to read for a FILE argument, where "-" is standard input."""
    if name != "-":
        return name
    if sys.stdin is None:
        raise FileError("standard input is closed; name a file to read")
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        click.echo(f"Reading from the terminal. End the input with {keys}.", err=True)
    return sys.stdin.buffer


class _Commands(click.Group):
    """Imports only the command that runs, and turns errors into one line and an exit status."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        prepare_streams()
        options["windows_expand_args"] = False  # click would expand * and ~, which are symbols of a map.
        try:
            try:
                return super().main(*arguments, **options)
            finally:
                sys.stdout.flush()
        except (GridGraphError, MemoryError, OSError) as error:
            click.echo(f"Error: {printable(str(error)) or 'out of memory'}", err=True)
            sys.exit(EXIT_BAD_INPUT)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # Collecting garbage on the way out takes a tenth of a short run, and frees nothing that matters.
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except BrokenPipeError as error:  # It is not a standard stream's, and click would exit with 1.
            raise FileError(f"cannot write: {error.strerror}") from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(EXIT_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gridgraph")
def main() -> None:
    """Shortest paths on grids where the traveller carries state: walls broken, a heading, keys."""

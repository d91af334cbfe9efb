"""The command line. Each command is the `command` of the module with its name, and is thin."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from gridgraph.errors import GridGraphError, printable

COMMANDS = ("solve", "tradeoff", "compare", "export", "problems", "answer", "check", "generate", "scenarios")

EXIT_DISAGREEMENT = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


class _Commands(click.Group):
    """Imports only the command that runs, and turns errors into one line and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # Collecting garbage on the way out takes a tenth of a short run, and frees nothing that matters.
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly.
        except (GridGraphError, MemoryError, OSError) as error:
            click.echo(f"Error: {printable(str(error)) or 'out of memory'}", err=True)
            ctx.exit(EXIT_BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(EXIT_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gridgraph")
def main() -> None:
    """Shortest paths on grids where the traveller carries state: walls broken, a heading, keys."""

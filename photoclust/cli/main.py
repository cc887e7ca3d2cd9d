"""The commands, and the one place where errors become messages."""

import importlib
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from photoclust import __version__
from photoclust.cli.options import library_option
from photoclust.cli.output import printable
from photoclust.errors import PhotoclustError

# Each has `COMMANDS`. They are loaded in this order, and only until the one asked for is found.
_MODULES = (
    "scanning",
    "listing",
    "dating",
    "collecting",
    "sidecars",
    "excluding",
    "searching",
    "modelling",
    "reviewing",
    "cleaning",
    "keeping",
    "organising",
    "gathering",
    "exporting",
    "configuring",
)


def _commands() -> Iterator[click.Command]:
    yield window
    for name in _MODULES:
        yield from importlib.import_module(f"{__package__}.{name}").COMMANDS


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(str(command.name) for command in _commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next((command for command in _commands() if command.name == cmd_name), None)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Anything but a command's name is for the window."""
        first = args[0] if args else "--"
        is_command = not first.startswith("-") and self.get_command(ctx, first)
        if not is_command and first not in (*ctx.help_option_names, "--version"):
            if not first.startswith("-") and not Path(first).exists():
                ctx.fail(f"{first!r} is neither a command nor a folder.")
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe gets a legacy code page
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (PhotoclustError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Commands,
    subcommand_metavar="[FOLDER... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def photoclust() -> None:
    """Find duplicate photos, scenes and objects, offline.

    Without a command, opens the window and scans the folders.
    """


@click.command(hidden=True)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False))
@library_option
@click.pass_context
def window(ctx: click.Context, folders: tuple[str, ...], library_path: Path | None) -> None:
    """Open the window and scan FOLDERS."""
    ctx.exit(ctx.obj(list(folders), library_path))

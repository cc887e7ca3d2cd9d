"""What every command takes."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from photoclust.cli.output import shown_task
from photoclust.library.api import Library
from photoclust.logs import logging_to

library_option = click.option(
    "--library",
    "library_path",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The folder that holds everything stored. Default: your data folder.",
)


def with_library(command: Callable[..., None]) -> Callable[..., None]:
    """Add --library and --json. The command gets the open library first, and `as_json`."""

    @library_option
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @functools.wraps(command)
    def opened(library_path: Path | None, **options: Any) -> None:
        with Library(library_path) as library, logging_to(library.path):
            library.on_damage = functools.partial(_rebuild, library)
            command(library, **options)

    return opened


def _rebuild(library: Library, message: str) -> None:
    click.echo(message, err=True)
    with shown_task() as task:
        library.rebuild(task)

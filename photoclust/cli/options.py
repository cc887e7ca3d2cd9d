"""What every command takes."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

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
        from photoclust.library.api import Library

        with Library(library_path) as library:
            command(library, **options)

    return opened

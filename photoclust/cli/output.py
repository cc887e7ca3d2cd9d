"""Results on standard output, progress on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import click
from rich.filesize import decimal

from photoclust.runtime.tasks import Progress, Task

# A longer cell pushes the rest of its own row along, so that one long name spoils one row.
WIDEST_COLUMN = 64


def print_json(result: object) -> None:
    click.echo(json.dumps(result))


def printable(text: str) -> str:
    """On one line, and with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns are padded and never cut, so that a path can be copied. An empty row is a gap."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    columns = zip(heading, *filter(None, cells), strict=True)
    widths = [max(size for size in map(len, column) if size <= WIDEST_COLUMN) for column in columns]

    def line(row: Sequence[str]) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip()

    click.secho(line(heading), bold=True)
    click.echo("\n".join(map(line, cells)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_size(size: int) -> str:

    return decimal(size)


@contextmanager
def shown_task() -> Iterator[Task]:
    """A task with a bar for each stage on a terminal, and a line for each elsewhere."""
    if not sys.stderr.isatty():
        yield Task(_log_stage)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = [bars.TextColumn("{task.description:<20}"), bars.BarColumn()]
    columns += [bars.MofNCompleteColumn(), bars.TextColumn("{task.fields[left]}")]
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        rows: dict[str, bars.TaskID] = {}

        def show(progress: Progress) -> None:
            if progress.stage not in rows:
                for row in rows.values():
                    display.remove_task(row)
                rows.clear()
                rows[progress.stage] = display.add_task(progress.stage, total=None, left="")
            left = _time_left(progress.seconds_left)
            row = rows[progress.stage]
            display.update(row, completed=progress.done, total=progress.total, left=left)

        yield Task(show)


def _log_stage(progress: Progress) -> None:
    if progress.done == 0 and progress.total != 0:
        count = f" ({progress.total:,})" if progress.total else ""
        click.echo(f"{progress.stage}{count}", err=True)


def _time_left(seconds: float | None) -> str:

    return "" if seconds is None else f"{timedelta(seconds=round(seconds))} left"

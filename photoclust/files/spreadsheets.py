"""CSV that a spreadsheet opens as text."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_csv(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. A name that is not UTF-8 keeps its bytes."""
    text = io.StringIO()
    # Unquoted text would also be split at semicolons and tabs, as many spreadsheets are set to.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(heading)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "surrogateescape")


def _inert(cell: object) -> object:
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
    )

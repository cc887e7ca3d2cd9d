"""CSV files that say of pairs of photos whether they show the same thing."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from photoclust.errors import PhotoclustError
from photoclust.files.spreadsheets import as_csv

LARGEST_BYTES = 200_000_000  # a million pairs of long paths
_SEPARATORS = ",;\t|"
_OPENING_ROWS = 50  # that are looked at to find the separator
_NUMBERS = {1.0: True, 0.0: False}
_WORDS = dict.fromkeys(["same", "yes", "y", "true", "match"], True)
_WORDS |= dict.fromkeys(["different", "no", "n", "false"], False)
_SIDE = r"(?:photo|image|file|path|picture|name)?{}(?:path|file|name)?"
_HEADINGS = [
    re.compile(_SIDE.format("(?:a|1|first|left)")),
    re.compile(_SIDE.format("(?:b|2|second|right)")),
    re.compile(r"(?:is)?(?:same|match)|verdict|label|truth|answer|01"),
]
_FILE_NAME = re.compile(r"\w\.[A-Za-z]\w{2,3}\b")
_URI = "file:"
_AS_NAMES = sys.getfilesystemencoding(), "surrogateescape"


class PairRow(NamedTuple):
    line: int
    a: str  # a path as the file gives it
    b: str
    same: bool | None  # None if it is left blank


def as_table(pairs: Iterable[tuple[str, str, bool]]) -> bytes:
    """The paths are absolute, so no spreadsheet takes one for a formula."""
    return as_csv(["a", "b", "same"], ([_cell(a), _cell(b), int(same)] for a, b, same in pairs))


def read_table(path: Path) -> list[PairRow]:
    """Raises if any row cannot be understood."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_BYTES + 1)
        if len(data) > LARGEST_BYTES:
            raise PhotoclustError(f"is larger than {LARGEST_BYTES // 10**6} MB")
        if b"\0" in data:
            raise PhotoclustError("is not UTF-8 text; save it as “CSV UTF-8”")
        text = data.removeprefix(codecs.BOM_UTF8).decode(*_AS_NAMES)
        return list(_pairs(_rows(text, max(_SEPARATORS, key=lambda s: _fit(text, s)))))
    except OSError as error:
        raise PhotoclustError(f"{path} cannot be read: {error.strerror}") from error
    except PhotoclustError as error:
        raise PhotoclustError(f"{path.name} {error}") from error


def _cell(path: str) -> str:
    """As a URI where a spreadsheet would mangle the name: control characters, foreign bytes."""
    return path if path.isprintable() and path == path.strip() else Path(path).as_uri()


def _path(cell: str) -> str:
    if not cell.startswith(_URI):
        return cell
    path = unquote(cell.removeprefix(_URI).removeprefix("//"), *_AS_NAMES)
    return re.sub(r"^/(?=[A-Za-z]:)", "", path)  # before a Windows drive


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Those that hold anything, each with the line that it starts on."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise PhotoclustError(f"line {line}: a quotation mark is never closed") from error


def _fit(text: str, separator: str) -> int:
    count = 0
    try:
        for _, (_, cells) in zip(range(_OPENING_ROWS), _rows(text, separator), strict=False):
            answered = len(cells) > 2 and any(_answer(cell) is not None for cell in cells)
            count += answered or _named_columns(cells) is not None
    except PhotoclustError:
        pass  # with the right separator, it is said when the rows are read
    return count


def _pairs(rows: Iterable[tuple[int, list[str]]]) -> Iterator[PairRow]:
    columns: list[int] | None = None
    passed_over: list[tuple[int, list[str]]] = []
    for line, cells in rows:
        if named := _named_columns(cells):
            columns = named
            continue
        if columns is None:
            columns = _plain_columns(cells)
            if columns is None:
                passed_over.append((line, cells))
                continue
            # Above the first answer, a row that names two files was meant as one too.
            for earlier, above in passed_over:
                if len(_FILE_NAME.findall(" ".join(above))) > 1:
                    yield from _pair(earlier, above, columns)
        yield from _pair(line, cells, columns)
    if columns is None:
        raise PhotoclustError("has no rows of two photos and then 1 (same) or 0 (different)")


def _pair(line: int, cells: list[str], columns: list[int]) -> Iterator[PairRow]:
    a, b, word = (cells[column] if column < len(cells) else "" for column in columns)
    if not (a and b) and not _FILE_NAME.search(" ".join(cells)):
        return  # a remark or a total
    if not (a and b) or len(cells) <= max(columns):
        raise PhotoclustError(f"line {line}: expected two photos and then 1 or 0")
    if (same := _answer(word)) is None and word:
        raise PhotoclustError(f"line {line}: “{word}” is neither 1 (same) nor 0 (different)")
    yield PairRow(line, _path(a), _path(b), same)


def _named_columns(cells: list[str]) -> list[int] | None:
    names = [re.sub(r"[\W_]", "", cell).casefold() for cell in cells]
    columns = [
        next((column for column, name in enumerate(names) if heading.fullmatch(name)), -1)
        for heading in _HEADINGS
    ]
    return None if -1 in columns else columns


def _plain_columns(cells: list[str]) -> list[int] | None:
    """With no known heading: the first answer that follows two other cells."""
    for last in range(2, len(cells)):
        if all(cells[last - 2 : last]) and _answer(cells[last]) is not None:
            return [last - 2, last - 1, last]
    return None


def _answer(word: str) -> bool | None:
    try:
        return _NUMBERS.get(float(word.replace(",", ".")))
    except ValueError:
        return _WORDS.get(word.casefold())

"""What a search asks for: words, some of which may also be a date."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MONTHS = "january february march april may june july august september october november december"
_SHORTEST_MONTH = 3  # letters
_TOKEN = re.compile(r'"([^"]+)"?|([^\s,"]+)')
_YEAR, _SMALL = r"(?P<year>(?:18|19|20)\d\d)", r"(?P<{}>\d\d?)".format
_DAY_BY_MONTH = re.compile(r"(\d\d?)(?:st|nd|rd|th|\.)?", re.ASCII)
# With slashes, 7/4/2014 is one day in America and another elsewhere, so it finds both.
_NUMERIC_DATES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"{_YEAR}(?:[-/.:]{_SMALL('month')}(?:[-/.:]{_SMALL('day')})?)?",
        rf"(?:{_SMALL('day')}[-/.])?{_SMALL('month')}[-/.]{_YEAR}",
        rf"{_SMALL('month')}/{_SMALL('day')}/{_YEAR}",
    )
]
# Unicode gives these no plain letter.
_PLAIN = dict(zip("øłđðħıþæœ’‘“”„", [*"olddhi", "th", "ae", "oe", *'\'\'"""'], strict=True))


class _Unaccented(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", chr(code)).casefold()
        self[code] = "".join(_PLAIN.get(c, c) for c in letters if not unicodedata.combining(c))
        return self[code]


_UNACCENTED = _Unaccented()


def folded(text: str) -> str:
    """In lower case and without accents."""
    return text.lower() if text.isascii() else text.translate(_UNACCENTED)


class Term(NamedTuple):
    """A photo matches if its text has all the words, or else if its date fits."""

    words: tuple[str, ...]
    dates: re.Pattern[str] | None = None  # of ISO 8601


def terms_of(text: str, month_names: Mapping[str, int]) -> list[Term]:
    """`month_names` are understood besides the English ones, and have their months' numbers."""
    months = {name: number for number, name in enumerate(MONTHS.split(), 1)}
    months |= {folded(name): number for name, number in month_names.items()}
    tokens = _TOKEN.findall(folded(text))
    terms = [Term((phrase,)) for phrase, _ in tokens if phrase]
    words = [word for _, word in tokens if word]
    while named := next(((at, m) for at, w in enumerate(words) if (m := _months(w, months))), None):
        terms.append(_take_date(words, *named))
    return terms + [Term((word,), _numeric_dates(word)) for word in words]


def _months(word: str, months: Mapping[str, int]) -> set[int]:
    start = word.rstrip(".")
    enough = len(start) >= _SHORTEST_MONTH
    return {n for name, n in months.items() if name == start or (enough and name.startswith(start))}


def _take_date(words: list[str], at: int, months: set[int]) -> Term:
    """Take a month's name out of `words`, with the day and year beside it.

    They are one term, so that "july 2014" does not find an IMG_2014 from another July.
    """
    parts, first, last = {"month": ""}, at, at
    for step in 1, -1:
        while 0 <= (beside := last + 1 if step > 0 else first - 1) < len(words):
            day = _DAY_BY_MONTH.fullmatch(words[beside])
            part = "day" if day else "year" if re.fullmatch(_YEAR, words[beside]) else None
            if part is None or part in parts:
                break
            parts[part] = day[1] if day else words[beside]
            first, last = min(first, beside), max(last, beside)
    taken, words[first : last + 1] = tuple(words[first : last + 1]), []
    return Term(taken, _pattern([{**parts, "month": str(month)} for month in months]))


def _numeric_dates(word: str) -> re.Pattern[str] | None:
    readings = (form.fullmatch(word) for form in _NUMERIC_DATES)
    return _pattern([found.groupdict() for found in readings if found])


def _pattern(dates: Sequence[Mapping[str, str | None]]) -> re.Pattern[str] | None:
    def written(date: Mapping[str, str | None]) -> str:
        widths = {"year": 4, "month": 2, "day": 2}
        return "-".join((date.get(p) or "." * width).zfill(width) for p, width in widths.items())

    return re.compile("|".join(map(written, dates))) if dates else None

"""The dates that overrule a file's own: the user's, and a better one that a duplicate has."""

from collections.abc import Set
from itertools import groupby
from operator import itemgetter

from photoclust.files.moments import Source
from photoclust.store import dates
from photoclust.store.database import Store

_RANKS = {str(source): rank for rank, source in enumerate(Source)}


def give_dates(store: Store, files: Set[int] | None = None) -> None:
    """After the corrections, the files' own dates or the duplicate groups have changed.

    `files` limits it to those, which make up whole groups.
    """
    with store.writing():
        corrected = dates.corrected(store)
        if files is not None:
            corrected = {file: corrected[file] for file in corrected.keys() & files}
        given = {file: (date, str(Source.USER)) for file, date in corrected.items()}
        for _, group in groupby(dates.members(store, files), itemgetter(0)):
            ranked = [
                (_RANKS[Source.USER], file, corrected[file])
                if file in corrected
                else (_RANKS[source], file, date)
                for _, file, date, source in group
            ]
            best, _, date = min(ranked, key=itemgetter(0))
            if date and best <= _RANKS[Source.NAME]:  # a guess is not passed on
                for rank, file, _ in ranked:
                    if rank > max(best, _RANKS[Source.DUPLICATE]):
                        given[file] = date, str(Source.DUPLICATE)
        dates.save_given(store, given, files)

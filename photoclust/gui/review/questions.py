"""Which pair to show now and which next, without waiting for the library to regroup."""

from collections.abc import Iterator
from typing import NamedTuple

from photoclust.gui.review.editing import Editor
from photoclust.gui.workspace import Workspace
from photoclust.model import Suggestion, Suggestions

AHEAD = 60  # pairs that can be answered while a large library regroups


class Batch(NamedTuple):
    suggestions: Suggestions
    stored: int  # how many of the editor's steps it takes into account


class Questions:
    def __init__(self, workspace: Workspace, editor: Editor) -> None:
        self._library, self._editor = workspace.library, editor
        self._skipped: set[frozenset[int]] = set()
        self._answers: list[tuple[int, Suggestion]] = []  # with the editor's count at each
        self.feed = workspace.catalog.feed(self._read, Batch(Suggestions([], 0), 0))

    @property
    def fresh(self) -> bool:
        return self.feed.loaded and self.feed.value.stored == self._editor.asked

    @property
    def left(self) -> int:
        return max(0, self.feed.value.suggestions.total - len(self._unsettled()))

    @property
    def skipped(self) -> int:
        return sum(_key(pair) in self._skipped for pair in self.feed.value.suggestions.first)

    def first(self, after: Suggestion | None = None) -> Suggestion | None:
        """The most useful pair that no answer can settle: one on its way, or one on `after`."""
        return next(self._open([*self._unsettled(), *([after] if after else [])]), None)

    def answered(self, pair: Suggestion) -> None:
        """Call it once the editor has been given the verdict."""
        self._answers = [entry for entry in self._answers if entry[0] > self.feed.value.stored]
        self._answers.append((self._editor.asked, pair))

    def skip(self, pair: Suggestion) -> None:
        self._skipped.add(_key(pair))

    def ask_again(self, pair: Suggestion | None = None) -> None:
        """One pair that was skipped, or all."""
        self._skipped -= {_key(pair)} if pair else set(self._skipped)

    def _unsettled(self) -> list[Suggestion]:
        return [pair for count, pair in self._answers if count > self.feed.value.stored]

    def _open(self, undecided: list[Suggestion]) -> Iterator[Suggestion]:
        changing = {scene for pair in undecided for scene in pair.scenes}
        for pair in self.feed.value.suggestions.first:
            if _key(pair) not in self._skipped and changing.isdisjoint(pair.scenes):
                yield pair

    def _read(self, old: Batch) -> Batch:
        stored = self._editor.stored
        new = Batch(self._library.review.suggestions(AHEAD + len(self._skipped)), stored)
        return old if new == old else new


def _key(pair: Suggestion) -> frozenset[int]:
    return frozenset((pair.a.picture, pair.b.picture))

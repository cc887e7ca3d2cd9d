"""The trail of searches that Back and Forward move along."""

from dataclasses import dataclass, field

from photoclust.gui.viewer.pictures import Viewable
from photoclust.model import Box, Hit, Photo

LONGEST = 50


@dataclass(eq=False)
class Query:
    viewable: Viewable
    box: Box | None  # None for the whole photo
    opened: Photo | None = None  # the hit that was being compared with it
    marks: dict[int, tuple[Hit, bool]] = field(default_factory=dict)  # right or wrong, by file


class History:
    def __init__(self) -> None:
        self._queries: list[Query] = []
        self._position = -1
        self._left = True  # the query at the position has been closed, so Back returns to it

    @property
    def current(self) -> Query | None:
        return None if self._left else self._queries[self._position]

    def add(self, query: Query) -> None:
        self._queries = [*self._queries[: self._position + 1], query][-LONGEST:]
        self._position, self._left = len(self._queries) - 1, False

    def leave(self) -> None:
        self._left = True

    def can_move(self, by: int) -> bool:
        return 0 <= self._target(by) < len(self._queries)

    def move(self, by: int) -> None:
        self._position, self._left = self._target(by), False

    def _target(self, by: int) -> int:
        return self._position if self._left and by < 0 else self._position + by

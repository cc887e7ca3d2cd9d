"""Exposures: a picture and its duplicates, which scenes and verdicts treat as one."""

from collections.abc import Iterable

from photoclust.grouping.constraints import Verdict
from photoclust.store import duplicates
from photoclust.store.database import Store


class Exposures:
    """Each is known by its best picture."""

    def __init__(self, store: Store, apart: Iterable[tuple[int, int]] = ()) -> None:
        """Pictures that are `apart` get an exposure each, even if their group is not split yet."""
        groups: dict[int, dict[int, None]] = {}
        for row in duplicates.members(store):
            groups.setdefault(row.group, {})[row.picture] = None
        self.groups = {next(iter(own)): list(own) for own in groups.values()}
        self.best = {picture: best for best, own in self.groups.items() for picture in own}
        for a, b in apart:
            if a != b and self.of(a) == self.of(b):
                leaving = a if b == self.of(b) else b
                self.groups[self.best.pop(leaving)].remove(leaving)

    def of(self, picture: int) -> int:
        return self.best.get(picture, picture)

    def pictures(self, exposure: int) -> list[int]:
        return self.groups.get(exposure, [exposure])

    def by_picture(self) -> dict[int, list[int]]:
        return {picture: self.groups[best] for picture, best in self.best.items()}

    def lifted(self, verdict: Verdict) -> Verdict:
        """A verdict on pictures as one on their exposures."""
        return verdict._replace(a=self.of(verdict.a), b=self.of(verdict.b))

    def matched_counts(self, store: Store) -> dict[int, int]:
        """How many of an exposure's pictures could have links: its edits could, its copies not."""
        copies = duplicates.originals(store)
        return {
            best: max(1, sum(picture not in copies for picture in own))
            for best, own in self.groups.items()
        }

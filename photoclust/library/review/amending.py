"""Changing verdicts and names, in steps that can be taken back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from photoclust.errors import PhotoclustError
from photoclust.grouping.constraints import Verdict, contradicted, impose, partition_of
from photoclust.library.duplicates.exposures import Exposures
from photoclust.library.duplicates.groups import regroup_duplicates
from photoclust.library.scenes.groups import SceneState
from photoclust.partition import Partition
from photoclust.store import catalog, names, verdicts
from photoclust.store.database import Store
from photoclust.store.names import NameRow

MOST_NAMED = 8  # verdicts in one message


@dataclass(frozen=True, slots=True)
class Amendment:
    """What one step did. `Review.undo` takes it back."""

    added: list[Verdict] = field(default_factory=list)
    removed: list[Verdict] = field(default_factory=list)
    named: list[NameRow] = field(default_factory=list)
    unnamed: list[NameRow] = field(default_factory=list)

    @property
    def overruled(self) -> int:
        """How many earlier verdicts it withdrew, other than to say the same again."""
        repeated = {verdict[1:] for verdict in self.added}
        return sum(verdict[1:] not in repeated for verdict in self.removed)


class Contradiction(PhotoclustError):
    """Earlier verdicts imply the opposite. The message names them."""


class Draft:
    """The verdicts in the middle of a step. They are given on pictures, and hold for exposures."""

    def __init__(self, store: Store, apart: Iterable[tuple[int, int]]) -> None:
        self._store, self.change = store, Amendment()
        self.scene_state = SceneState(store, apart)
        self.exposure = self.scene_state.exposures.of
        self.verdicts: dict[int, Verdict] = {}  # on exposures, by id
        self._given: dict[int, Verdict] = {}
        self._on_pair: dict[frozenset[int], set[int]] = defaultdict(set)
        self._partition: Partition | None = None
        for verdict in self.scene_state.stored:
            self._note(verdict)

    def on(self, a: int, b: int) -> list[Verdict]:
        """The verdicts on two pictures themselves, or on their duplicates."""
        return [self.verdicts[number] for number in sorted(self._on_pair[self._pair(a, b)])]

    def implied(self, a: int, b: int) -> bool | None:
        self._partition = self._partition or partition_of(self.verdicts.values())
        return self._partition.implied(self.exposure(a), self.exposure(b))

    def against(self, a: int, b: int, same: bool) -> list[Verdict]:
        if self.implied(a, b) in (same, None):
            return []
        return contradicted(self.verdicts.values(), self.exposure(a), self.exposure(b), same)

    def overrule(self, a: int, b: int, same: bool) -> None:
        """Break each chain that implies the opposite: at its "different", or else its oldest."""
        while chain := self.against(a, b, same):
            self.withdraw([min(chain, key=lambda verdict: (verdict.same, verdict.id))])

    def add(self, a: int, b: int, same: bool) -> None:
        verdict = verdicts.add(self._store, a, b, same)
        self.change.added.append(verdict)
        self._note(verdict)

    def withdraw(self, unwanted: Iterable[Verdict]) -> None:
        ids = {verdict.id for verdict in unwanted}
        for number in ids:
            _, a, b, _ = self._given.pop(number)
            self._on_pair[self._pair(a, b)].remove(number)
            del self.verdicts[number]
        if ids:
            self._partition = None
            self.change.removed.extend(verdicts.remove(self._store, ids))

    def restore(self, withdrawn: Iterable[Verdict]) -> None:
        """Put verdicts back as they were, unless the others now contradict them."""
        stored = {verdict.id: verdict for verdict in self.change.removed}
        given = {verdict.id: verdict for verdict in self.scene_state.stored}
        for number, a, b, same in set(withdrawn):
            if not self.against(a, b, same):
                old = stored[number]
                verdicts.add(self._store, old.a, old.b, same, number)
                self.change.removed.remove(old)
                self._note(given[number])

    def explain(self, chain: list[Verdict]) -> str:
        given = [self._given[verdict.id] for verdict in chain[:MOST_NAMED]]
        files = catalog.photos_of(self._store, (end for v in given for end in (v.a, v.b)))

        def name(picture: int) -> str:
            return files[picture][0].name if picture in files else "a photo that has gone"

        parts = [
            f"{' and '.join(sorted(map(name, (v.a, v.b))))} are "
            + ("the same" if v.same else "different")
            for v in given
        ]
        if len(chain) > len(given):
            parts.append(f"and {len(chain) - len(given)} more")
        return f"contradicts earlier verdicts: {'; '.join(parts)}"

    def _pair(self, a: int, b: int) -> frozenset[int]:
        exposures = frozenset((self.exposure(a), self.exposure(b)))
        return exposures if len(exposures) == 2 else frozenset((a, b, -1))

    def _note(self, given: Verdict) -> None:
        self._given[given.id] = given
        self.verdicts[given.id] = self.scene_state.exposures.lifted(given)
        self._on_pair[self._pair(given.a, given.b)].add(given.id)
        if self._partition:
            impose(self._partition, self.verdicts[given.id])


@contextmanager
def drafting(store: Store, apart: Iterable[tuple[int, int]] = ()) -> Iterator[Draft]:
    """All or nothing. `apart` are the pictures that the step will mark as different."""
    with store.writing():
        draft = Draft(store, apart)
        yield draft
        _follow_up(store, draft.change.added + draft.change.removed)


def undo(store: Store, change: Amendment) -> None:
    with store.writing():
        names.exchange(store, change.named, change.unnamed)
        verdicts.remove(store, (verdict.id for verdict in change.added))
        for verdict in set(change.removed) - set(change.added):
            verdicts.add(store, verdict.a, verdict.b, verdict.same, verdict.id)
        _follow_up(store, change.added + change.removed)


def _follow_up(store: Store, changed: list[Verdict]) -> None:
    if verdicts.could_be_duplicates(store, ((v.a, v.b) for v in changed if not v.same)):
        regroup_duplicates(store)
    if changed:
        verdicts.remember_duplicates(store, Exposures(store).by_picture())

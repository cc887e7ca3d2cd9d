"""Which pictures are copies, and of which."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from photoclust.grouping.descent import direction, find_originals
from photoclust.grouping.keepers import believed
from photoclust.library.duplicates.candidates import find_candidates
from photoclust.library.duplicates.comparing import Comparer
from photoclust.library.duplicates.groups import regroup_duplicates
from photoclust.library.duplicates.looking_ahead import Pacer
from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.partition import Partition
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers, worker_count
from photoclust.store import duplicates, parts, unchecked
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy
from photoclust.store.parts import Part

# Pictures for each worker between two looks at what is in view. Fewer would leave workers idle.
TURN = 12


@dataclass
class _Findings:
    copies: dict[int, Copy] = field(default_factory=dict)
    probable: dict[int, int] = field(default_factory=dict)
    comparisons: dict[PicturePair, Comparison] = field(default_factory=dict)

    def prove(self, comparer: Comparer, pairs: Collection[PicturePair]) -> None:
        """No other candidate may share a picture with `pairs`."""

        def compare(asked: set[PicturePair]) -> dict[PicturePair, Comparison]:
            comparisons = comparer.compare(asked)
            for pair, found in comparisons.items():
                source, copy = (
                    comparer.best[p].facts for p in direction(pair, found, comparer.rank)
                )
                comparisons[pair] = found._replace(finding=believed(found, source, copy))
            return comparisons

        originals, probable, comparisons = find_originals(pairs, comparer.rank, compare)
        self.copies |= {
            copy: Copy(original, comparisons[pair_of(copy, original)].finding == Finding.IDENTICAL)
            for copy, original in originals.items()
        }
        self.probable |= probable
        self.comparisons |= comparisons

    @property
    def placed(self) -> set[int]:
        return self.copies.keys() | self.probable.keys()

    def near(self, series: Iterable[PicturePair]) -> dict[PicturePair, Comparison]:
        every, placed = dict.fromkeys(series, Comparison(Finding.LOOKALIKE)), self.placed
        return {
            pair: found
            for pair, found in (every | self.comparisons).items()
            if (found.changed or found.finding == Finding.LOOKALIKE) and placed.isdisjoint(pair)
        } | {pair_of(*p): Comparison(Finding.PROBABLE, p[1]) for p in self.probable.items()}


def find_copies(store: Store, task: Task, workers: Workers) -> bool:
    """Prove and store the copies among the catalog's pictures. Only new pairs are compared.

    Returns whether every file could be read.
    """
    if Part.PROOFS in parts.outdated(store):  # never build on another method's comparisons
        parts.drop(store, Part.PROOFS)
    pairs, series = find_candidates(store, task)
    if task.in_view:
        task.changed()
    comparer = Comparer(store, task, workers, Check.COPY, {p for pair in pairs for p in pair})
    findings = _Findings()
    if task.in_view:
        pairs = pairs - _prove_in_turns(store, task, comparer, pairs, findings)
    findings.prove(comparer, pairs)
    duplicates.save_copies(store, findings.copies, findings.near(series))
    return comparer.complete


def _prove_in_turns(
    store: Store, task: Task, comparer: Comparer, pairs: set[PicturePair], findings: _Findings
) -> set[PicturePair]:
    """Prove the likely copies, and regroup as they firm up. Returns the pairs that it covered.

    Pictures that no chain of candidates connects have no bearing on each other, so what is stored
    early is what the whole scan comes to.
    """
    assert task.in_view
    waiting, partition = unchecked.pictures(store), Partition(pairs)
    clusters = [own for own in partition.sets(comparer.best) if not waiting.isdisjoint(own)]
    clusters.sort(key=lambda own: -sum(comparer.best[picture].photo.size for picture in own))
    pairs_of: dict[int, list[PicturePair]] = {partition.root(own[0]): [] for own in clusters}
    for pair in pairs:
        if (root := partition.root(pair[0])) in pairs_of:
            pairs_of[root].append(pair)
    covered = {pair for own in pairs_of.values() for pair in own}
    checked, pacer = waiting - comparer.best.keys(), Pacer()

    def publish() -> None:
        duplicates.amend_copies(store, checked, findings.placed, findings.copies, findings.near(()))
        regroup_duplicates(store)
        unchecked.remove(store, checked)
        checked.clear()
        task.changed()

    comparer.expect(covered)
    for turn in _turns(clusters, task.in_view):
        if checked:
            pacer.run(publish)
        own_pairs = [pair for own in turn for pair in pairs_of[partition.root(own[0])]]
        findings.prove(comparer, own_pairs)
        comparer.count_as_done(own_pairs)
        checked.update(*turn)
    return covered


def _turns(
    clusters: list[list[int]], in_view: Callable[[], Iterable[int]]
) -> Iterator[list[list[int]]]:
    """A few clusters at a time: those in view if there are any, or else the next."""
    left = dict(enumerate(clusters))
    places = {picture: place for place, own in left.items() for picture in own}
    while left:
        seen = [places[picture] for picture in in_view() if places.get(picture) in left]
        turn, room = [], TURN * worker_count()
        for place in dict.fromkeys(seen) or left:
            turn.append(place)
            if (room := room - len(left[place])) <= 0:
                break
        yield [left.pop(place) for place in turn]

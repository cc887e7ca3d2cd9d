"""Which of a plan's files are ticked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from photoclust.library.cleanup.by_folder import FolderPair, folder_pairs
from photoclust.library.cleanup.plans import Hold, Plan, Removal
from photoclust.model import Photo

CARRIABLE = "Has a date, place, caption or tags that can be carried over"


class Lot(NamedTuple):
    """Files that the summary ticks as one: two folders', or those held back for one reason."""

    files: frozenset[int]  # that can be ticked
    total: int
    size: int
    sample: Photo
    pair: FolderPair | None = None
    swappable: bool = False
    reason: str = ""

    @classmethod
    def of(cls, rows: Sequence[Removal]) -> "Lot":
        files = frozenset(row.photo.id for row in rows if not row.barred)
        return cls(files, len(rows), sum(row.photo.size for row in rows), rows[0].photo)


class Sheet:
    """A plan with what ticking needs to look up. Made on a worker."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.rows = {row.photo.id: row for row in (*plan.removals, *plan.held_back)}
        self.proposed = {row.photo.id for row in plan.removals}
        self.pickable = {row.photo.id: row for row in plan.held_back if not row.barred}
        self.held: dict[str, list[Removal]] = defaultdict(list)
        for row in plan.held_back:
            self.held[_heading(row)].append(row)
        self.lots = [
            Lot.of(pair.removals)._replace(pair=pair, swappable=pair.swappable > 0)
            for pair in folder_pairs(plan.removals)
        ]
        held = (Lot.of(rows)._replace(reason=reason) for reason, rows in self.held.items())
        self.lots += sorted(held, key=lambda lot: (not lot.files, -lot.total, lot.reason))

    def proposes_more_than(self, other: "Sheet") -> bool:
        return any(
            file not in other.proposed or other.rows[file] != self.rows[file]
            for file in self.proposed
        )


class Ticks:
    """The user's changes outlast a new plan, but a pick only while its row is the same."""

    def __init__(self) -> None:
        self.sheet = Sheet(Plan())
        self._unticked: set[int] = set()
        self._picked: set[int] = set()

    def __contains__(self, file: int) -> bool:
        return file in self._picked or (file in self.sheet.proposed and file not in self._unticked)

    def files(self) -> set[int]:
        return self.sheet.proposed - self._unticked | self._picked

    def keeper(self, row: Removal) -> Photo:
        """The file that stays, even if the row's own keeper is picked too."""
        above = self.sheet.rows[row.keeper.id] if row.keeper.id in self._picked else row
        return above.keeper

    def use(self, sheet: Sheet) -> None:
        old, new = self.sheet.pickable, sheet.pickable
        self._picked = {file for file in self._picked if new.get(file) == old[file]}
        self.sheet = sheet

    def toggle(self, row: Removal) -> None:
        self.tick({row.photo.id}, row.photo.id not in self)

    def tick(self, files: Set[int], ticked: bool) -> None:
        if ticked:
            self._unticked -= files
            self._picked |= self.sheet.pickable.keys() & files
        else:
            self._unticked |= self.sheet.proposed & files
            self._picked -= files


def _heading(row: Removal) -> str:
    return CARRIABLE if row.carried else _joined(hold for hold in Hold if hold in row.holds)


def _joined(holds: Iterable[Hold]) -> str:
    first, *others = [hold.value for hold in holds] or ["Held back"]
    return "; ".join([first, *(text[0].lower() + text[1:] for text in others)])

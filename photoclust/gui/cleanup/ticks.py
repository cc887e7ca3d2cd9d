"""Which of a plan's files are ticked. A file and its keeper never both are."""

from collections.abc import Set

from photoclust.library.cleanup.plans import Plan, Removal


class Sheet:
    """A plan with what ticking needs to look up. Made on a worker."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.rows = {row.photo.id: row for row in (*plan.removals, *plan.held_back)}
        self.proposed = {row.photo.id for row in plan.removals}
        self.kept_for: dict[int, list[int]] = {}
        for file, row in self.rows.items():
            self.kept_for.setdefault(row.keeper.id, []).append(file)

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
        self._picked: dict[int, Removal] = {}

    def __contains__(self, file: int) -> bool:
        return file in self._picked or (file in self.sheet.proposed and file not in self._unticked)

    def files(self) -> set[int]:
        return self.sheet.proposed - self._unticked | self._picked.keys()

    def use(self, sheet: Sheet) -> None:
        self.sheet, picked, self._picked = sheet, self._picked, {}
        for file, row in picked.items():
            if sheet.rows.get(file) == row:
                self.toggle(row)

    def toggle(self, row: Removal) -> None:
        file = row.photo.id
        if file in self:
            self.untick({file})
        elif file in self.sheet.proposed:
            self.tick_proposed({file})
        elif not row.barred:
            self.untick({row.keeper.id, *self.sheet.kept_for.get(file, ())})
            self._picked[file] = row

    def tick_proposed(self, files: Set[int]) -> None:
        self._unticked -= files
        self._picked = {
            file: row
            for file, row in self._picked.items()
            if row.keeper.id not in files and files.isdisjoint(self.sheet.kept_for.get(file, ()))
        }

    def untick(self, files: Set[int]) -> None:
        self._unticked |= files & self.sheet.proposed
        self._picked = {file: row for file, row in self._picked.items() if file not in files}

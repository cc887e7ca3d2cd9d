"""Verdicts to and from CSV."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from photoclust.errors import PhotoclustError
from photoclust.files.pair_tables import as_table
from photoclust.library.review.amending import Amendment, drafting
from photoclust.library.review.tables import LeftOut, read_pairs
from photoclust.model import Photo
from photoclust.store import catalog, verdicts
from photoclust.store.database import Store


class Judged(NamedTuple):
    a: Photo
    b: Photo
    same: bool


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    reversed: int  # of those, how many replace the opposite verdict on their pair
    known: int  # rows that the library held already
    left_out: list[LeftOut]
    change: Amendment

    @property
    def summary(self) -> str:
        counts = {
            "in place of the opposite": self.reversed,
            "known already": self.known,
            "left out": len(self.left_out),
        }
        others = [f"{count:,} {what}" for what, count in counts.items() if count]
        return ", ".join([f"Imported {self.added:,} verdict{'s' * (self.added != 1)}", *others])


def judged_pairs(store: Store) -> list[Judged]:
    """Oldest first. A verdict is left out while a photo of it is not in the library."""
    stored = verdicts.current(store)
    files = catalog.photos_of(store, {end for verdict in stored for end in (verdict.a, verdict.b)})
    return [
        Judged(files[a][0], files[b][0], same)
        for _, a, b, same in stored
        if a in files and b in files
    ]


def export_verdicts(store: Store, table: Path, overwrite: bool) -> int:
    pairs = judged_pairs(store)
    data = as_table((a.path, b.path, same) for a, b, same in pairs)
    if table.suffix.casefold() != ".csv" and table.exists():
        raise PhotoclustError(f"{table} exists and is not a CSV file")
    try:
        with table.open("wb" if overwrite else "xb") as file:
            file.write(data)
    except OSError as error:
        raise PhotoclustError(f"{table} cannot be written: {error.strerror}") from error
    return len(pairs)


def import_verdicts(store: Store, table: Path) -> Imported:
    pairs, left_out = read_pairs(store, table)
    added = known = turned = 0
    with drafting(store, [(p.a.picture, p.b.picture) for p in pairs if not p.same]) as draft:
        # All at once and first, or the file's early rows would contradict what its later ones undo.
        opposed = {
            pair.line: [v for v in draft.on(pair.a.picture, pair.b.picture) if v.same != pair.same]
            for pair in pairs
        }
        draft.withdraw(verdict for old in opposed.values() for verdict in old)
        for line, a, b, same in pairs:
            if chain := draft.against(a.picture, b.picture, same):
                left_out.append(LeftOut(line, f"it {draft.explain(chain)}"))
            elif a.picture == b.picture and not same:
                left_out.append(LeftOut(line, f"{a.name} and {b.name} have identical pixels"))
            elif a.picture == b.picture or draft.on(a.picture, b.picture):
                known += 1
            else:
                draft.add(a.picture, b.picture, same)
                added, turned = added + 1, turned + bool(opposed.pop(line))
        # A row that was left out must not cost the verdict that it would have replaced.
        draft.restore(verdict for line, _ in left_out for verdict in opposed.get(line, ()))
    return Imported(added, turned, known, sorted(left_out), draft.change)

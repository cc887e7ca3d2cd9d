"""How History shows a gather or an import, and its files."""

import os
from collections.abc import Callable, Sequence

from photoclust.gui import wording
from photoclust.library.gathering.api import Entry, Gather


def gather_cells(gather: Gather) -> Sequence[str]:
    verb = "Import" if gather.imported else "Gather"
    counts = {
        "can be put back": gather.away,
        "put back": gather.restored,
        "gone": gather.moved - gather.away - gather.restored,
        "copied": gather.files - gather.moved,
    }
    return (
        wording.day_and_time(gather.started.isoformat()),
        f"{verb} into {wording.folder_name(gather.destination)}",
        f"{gather.files:,}",
        wording.file_size(gather.size),
        wording.shares(counts),
    )


def entry_cells(entry: Entry, short_path: Callable[[str], str]) -> Sequence[str]:
    folder, name = os.path.split(entry.source)
    back, away = ("Put back", "Moved") if entry.move else ("Copy taken back", "Copied")
    now = {"undone": back, "gone": "No longer there"}.get(entry.state, away)
    return name, short_path(folder), short_path(entry.target), now

"""The last question before files move."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from photoclust.gui import wording
from photoclust.gui.widgets.dialogs import confirm
from photoclust.library.cleanup.plans import Plan

NAMED_FOLDERS = 12


def confirm_plan(
    parent: QWidget,
    plan: Plan,
    emptied: Sequence[str],
    notes: list[str],
    run: Callable[[Plan], object],
) -> None:
    files = wording.tally([removal.photo for removal in plan.removals])
    if plan.companions:
        files += f", with {wording.count(len(plan.companions), 'companion file')},"
    if plan.risky:
        notes = [f"You picked {plan.risky:,} that photoclust would have kept.", *notes]
    if plan.carried:
        carried = wording.count(plan.carried, "file")
        notes = [*notes, f"Dates, places, captions and tags of {carried} go into XMP sidecars."]
    notes = [*notes, "Each is checked once more as it moves, and History can put them all back."]
    tidy = QCheckBox(f"Also remove {wording.count(len(emptied), 'folder')} left empty")
    tidy.setToolTip(wording.tooltip(*emptied[-NAMED_FOLDERS:]))

    def accepted() -> None:
        run(replace(plan, remove_empty=tidy.isChecked()))

    box = confirm(parent, f"Move {files} to the trash?", " ".join(notes), "Move to Trash", accepted)
    if emptied:
        box.setCheckBox(tidy)

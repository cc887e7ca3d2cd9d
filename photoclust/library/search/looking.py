"""Showing each original to the model, and storing its appearance."""

from photoclust.features.appearance import Appearance, appearance_of
from photoclust.features.network import Network
from photoclust.library.inventory.previews import preview
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import SAVE_EVERY, batches
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.threads import on_all_cores
from photoclust.store import appearances, milestones
from photoclust.store.database import Store

_STAGES_THAT_USE_IT = "links", "groups"


def store_appearances(store: Store, network: Network, task: Task) -> None:
    def look_at(picture: int) -> Appearance:
        return appearance_of(network.tokens(preview(store, picture)))

    known = appearances.known(store)
    if not (waiting := [p for p in matchables.originals(store) if p not in known]):
        return
    for stage in _STAGES_THAT_USE_IT:  # they may have run before the model was installed
        milestones.forget(store, stage)
    task.begin(Activity.RECOGNISING, len(waiting))
    with on_all_cores(task) as threads:
        found = threads.map(look_at, waiting)
        for batch in batches(waiting, SAVE_EVERY):
            appearances.save(store, list(zip(batch, found, strict=False)))
            task.advance(len(batch))

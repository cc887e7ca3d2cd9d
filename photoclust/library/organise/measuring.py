"""Looking at a burst's frames: how sharp each is, and how the subject moves."""

from collections.abc import Callable, Sequence

from photoclust.errors import Unreadable
from photoclust.features.sharpness import sharpness
from photoclust.files.decoding import decode
from photoclust.library.inventory.previews import preview
from photoclust.library.organise.bursts import Frame
from photoclust.logs import log
from photoclust.matching.drift import drift
from photoclust.runtime.tasks import Task
from photoclust.runtime.threads import on_all_cores
from photoclust.store.database import Store

# At half this, a shake that shows at actual size all but disappears.
MEASURED_SIDE = 3000
# More frames than this are a time-lapse, where a quarter of the wait matters more.
LONGEST_BURST = 200


def measure(
    frames: Sequence[Frame], task: Task, on_score: Callable[[Frame, float], object]
) -> dict[Frame, float]:
    """Each frame's sharpness beside the others. Repeats and unreadable ones have none."""

    sound = [frame for frame in frames if frame.sound and not frame.repeats]
    longest = max((max(frame.photo.width, frame.photo.height) for frame in sound), default=0)
    side = min(longest, MEASURED_SIDE if len(sound) <= LONGEST_BURST else MEASURED_SIDE // 2)

    def score(frame: Frame) -> float | None:
        try:
            return sharpness(decode(frame.photo.path, side).pixels, side)
        except Unreadable as error:
            log.info("%s cannot be measured: %s", frame.photo.path, error)
            return None

    scores = {}
    task.begin("Measuring sharpness", len(sound))
    with on_all_cores(task) as threads:
        for frame, value in zip(sound, threads.map(score, sound), strict=True):
            if value is not None:
                scores[frame] = value
                on_score(frame, value)
            task.advance()
    return scores


def drift_between(store: Store, first: Frame, second: Frame) -> tuple[float, float]:
    greys = [preview(store, frame.photo.picture, grey=True) for frame in (first, second)]
    return drift(*greys) if min(grey.size for grey in greys) > 1 else (0, 0)

"""A plan or a report in numbers and sentences. It is worked out off the main thread."""

from collections import Counter
from collections.abc import Sequence

from photoclust.gui import wording
from photoclust.library.gathering.plans import Left, Request, Step, Why

FREED_AT_ONCE = 500


class Overview:
    def __init__(self, request: Request, steps: list[Step], left: Sequence[Left]) -> None:
        self.request, self.steps, self.left = request, steps, left
        self.kinds = Counter(step.kind for step in steps)
        self.size = sum(step.size for step in steps)
        self.moved = sum(step.move for step in steps)
        self.noted = [step for step in steps if step.note]
        self.by_why: dict[Why, list[Left]] = {}
        for each in left:
            self.by_why.setdefault(each.why, []).append(each)
        self.doubtful = sum(len(own) for why, own in self.by_why.items() if why.wants_a_look)

    def release(self) -> None:
        """Bit by bit, since freeing a large plan at once would hold up every thread."""
        self.noted.clear()
        while self.steps:
            del self.steps[-FREED_AT_ONCE:]

    @property
    def amount(self) -> str:
        kinds = [kind for kind in ("photo", "video") if self.kinds[kind]] or ["companion"]
        return " and ".join(wording.count(self.kinds[kind], kind) for kind in kinds)

    def facts(self) -> list[str]:
        facts = [wording.file_size(self.size)] if self.steps else []
        if 0 < (companions := self.kinds["companion"]) < len(self.steps):
            facts.append(
                f"with {wording.count(companions, 'sidecar or clip', 'sidecars and clips')}"
            )
        if self.request.move and (copied := len(self.steps) - self.moved):
            facts.append(f"{copied:,} only copied")
        if self.noted:
            facts.append(f"{len(self.noted):,} with a note")
        return facts

    def warning(self) -> str:
        if not self.doubtful:
            return ""
        files = wording.count(self.doubtful, "file that stays", "files that stay")
        place = "erase the card" if self.request.sources else "delete the old folders"
        return f"Look at {files} behind before you {place}"

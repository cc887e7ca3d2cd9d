"""Which picture of a duplicate group is the best, and why."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from photoclust.files.facts import Extra, Facts
from photoclust.grouping.moments import Timing, timing
from photoclust.matching.copies.findings import Comparison, Finding
from photoclust.matching.relations import Change

_EDITORS = re.compile(
    r"photoshop|lightroom|gimp|darktable|rawtherapee|capture one|affinity|pixelmator|luminar"
    r"|picasa|snapseed|instagram|vsco|paint\.net|acdsee|irfanview|xnview|imagemagick|dxo",
    re.IGNORECASE,
)
# Changes that only lead away from the original.
_ONE_WAY = Change.CROPPED | Change.FRAMED | Change.GREYSCALE | Change.TRIMMED | Change.MUTED


class Reason(StrEnum):
    """Why a file is the best of its group, or what it is to another file."""

    NONE = auto()
    CHOSEN = auto()
    # Among edits, in order of weight
    WHOLE = auto()
    FULL_LENGTH = auto()
    SOUND = auto()
    FULL_FRAME = auto()
    UNFRAMED = auto()
    COLOUR = auto()
    MOST_PIXELS = auto()
    FROM_CAMERA = auto()
    CAME_FIRST = auto()
    CAMERA_HEIC = auto()
    MOST_METADATA = auto()
    MOST_COPIES = auto()
    NOT_CONVERTED = auto()
    LEAST_COMPRESSED = auto()
    TIED = auto()
    # Over its copies
    NOT_ENLARGED = auto()
    CAMERA_ORIGINAL = auto()
    LARGEST = auto()
    ORIGINAL = auto()
    LIKELY_ORIGINAL = auto()
    # Over files with the same pixels
    PREFERRED = auto()
    PROTECTED = auto()
    LOSSY_SOURCE = auto()
    RICHEST = auto()
    ANY = auto()
    # Of the other members
    SAME_BYTES = auto()
    SAME_PIXELS = auto()
    SAVED_AGAIN = auto()
    UNPROVED = auto()
    EDITED = auto()
    UNEDITED = auto()  # the original of an edit that the user chose


@dataclass(frozen=True, slots=True)
class Edit:
    """Pictures `a` and `b` show one exposure, but neither is removable for the other."""

    a: int
    b: int
    change: Change  # from a to b
    strength: float
    source: int | None = None  # the one that came first, where the full-size pixels show it

    def seen_from(self, picture: int) -> Change:
        return self.change if picture == self.a else self.change.reversed()


@dataclass(frozen=True, slots=True)
class Contender:
    """A picture, by its best file."""

    facts: Facts
    size: int  # bytes
    files: int  # with its identical files and its copies


def area(facts: Facts) -> int:
    return facts.width * facts.height


def from_editor(facts: Facts) -> bool:
    return bool(_EDITORS.search(facts.software or ""))


def from_camera(facts: Facts) -> bool:
    """No camera writes WebP or AVIF, so there a camera's tags were carried over."""
    return bool(facts.camera) and not from_editor(facts) and facts.format not in ("WebP", "AVIF")


def is_heic_original(facts: Facts) -> bool:
    return facts.format == "HEIC" and from_camera(facts)


def likely_origin(facts: Facts) -> tuple[int, ...]:
    """A sort key for pictures that each account for the other, so that no detail is at stake."""
    return (
        not from_camera(facts),
        -area(facts),
        from_editor(facts),
        not is_heic_original(facts),
        facts.lossless,
        -len(facts.extras),
        -facts.metadata_fields,
        facts.format != "JPEG",
    )


def believed(comparison: Comparison, source: Facts, copy: Facts) -> Finding:
    """What is left of a finding once the files have had their say."""
    finding, when = comparison.finding, timing(source, copy)
    # Two white shapes on nothing are equal once they are put on white.
    plain_copy = finding == Finding.COPY and comparison.source is not None
    if Extra.TRANSPARENCY in source.extras & copy.extras and not plain_copy:
        return Finding.UNCLEAR
    if when == Timing.OTHER and finding in (Finding.RETOUCH, Finding.FILTER):
        return Finding.LOOKALIKE
    if finding != Finding.COPY:
        return finding
    one_size = area(source) == area(copy)
    marked = from_camera(source) > from_camera(copy) or from_editor(source) < from_editor(copy)
    doubts = (
        comparison.source is None and not (one_size and marked),
        # HEIC is judged with a codec's tolerance, which a slightly edited export can meet.
        is_heic_original(copy) and source.format != "HEIC" and one_size,
        # A codec drops the noise that tells a corrected clock from a later frame.
        when == Timing.OTHER and copy.format != "JPEG" and not copy.lossless,
    )
    return Finding.PROBABLE if any(doubts) else finding


def rank_pictures(
    contenders: Mapping[int, Contender], edits: Collection[Edit]
) -> tuple[list[int], Reason]:
    """The pictures of a group, best first, and why the first beats the second."""
    losses = dict.fromkeys(contenders, Change.NONE)
    for edit in edits:
        losses[edit.b] |= edit.seen_from(edit.a) & _ONE_WAY
        losses[edit.a] |= edit.seen_from(edit.b) & _ONE_WAY
    sources = {e.a if e.source == e.b else e.b: e.source for e in edits if e.source is not None}

    def merits(picture: int) -> dict[Reason, int]:
        """In order of weight; more is better."""
        facts, lost = contenders[picture].facts, losses[picture]
        source = contenders[sources.get(picture, picture)].facts
        return {
            Reason.WHOLE: not facts.damaged,
            Reason.FULL_LENGTH: Change.TRIMMED not in lost,
            Reason.SOUND: Change.MUTED not in lost,
            Reason.FULL_FRAME: Change.CROPPED not in lost,
            Reason.UNFRAMED: Change.FRAMED not in lost,
            Reason.COLOUR: Change.GREYSCALE not in lost,
            Reason.MOST_PIXELS: min(area(facts), area(source)),  # enlarging adds none
            Reason.FROM_CAMERA: from_camera(facts),
            Reason.CAME_FIRST: picture not in sources,
            Reason.CAMERA_HEIC: is_heic_original(facts),
            Reason.MOST_METADATA: facts.metadata_fields,
            Reason.MOST_COPIES: contenders[picture].files,
            Reason.NOT_CONVERTED: not facts.lossless,
            Reason.LEAST_COMPRESSED: contenders[picture].size,
        }

    order = sorted(contenders, key=lambda picture: ([*merits(picture).values()], picture))[::-1]
    best, next_best = merits(order[0]), merits(order[min(1, len(order) - 1)])
    reasons = (reason for reason in best if best[reason] != next_best[reason])
    return order, next(reasons, Reason.TIED)


def changes_from(keeper: int, edits: Collection[Edit]) -> dict[int, Change]:
    """How each picture differs from the keeper, along the fewest edits."""
    touching: dict[int, list[Edit]] = {}
    for edit in edits:
        touching.setdefault(edit.a, []).append(edit)
        touching.setdefault(edit.b, []).append(edit)
    changes, reached = {keeper: Change.NONE}, [keeper]
    for picture in reached:
        for edit in touching.get(picture, []):
            if (other := edit.b if picture == edit.a else edit.a) not in changes:
                step, before = edit.seen_from(picture), changes[picture]
                changes[other] = (before | step) ^ (before & step & Change.MIRRORED)
                if Change.EXTENDED in step:  # reached through a part of it
                    changes[other] &= ~Change.TRIMMED
                reached.append(other)
    return changes


def reason_over_copies(keeper: Facts, copies: Collection[Facts]) -> Reason:
    if any(area(copy) > area(keeper) for copy in copies):
        return Reason.NOT_ENLARGED
    if from_camera(keeper):
        return Reason.CAMERA_ORIGINAL
    if all(area(copy) < area(keeper) for copy in copies):
        return Reason.LARGEST
    return Reason.ORIGINAL


def reason_over_identical(keeper: Facts, other: Facts) -> Reason:
    if other.lossless and not keeper.lossless:
        return Reason.LOSSY_SOURCE
    if keeper.metadata_fields > other.metadata_fields or keeper.extras > other.extras:
        return Reason.RICHEST
    return Reason.ANY

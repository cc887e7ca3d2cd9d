"""Which picture of a duplicate group is the best, and the words for why and for the others."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from photoclust.files.facts import Extra, Facts
from photoclust.matching.copies.findings import Comparison, Finding
from photoclust.matching.relations import Change

_EDITORS = re.compile(
    r"photoshop|lightroom|gimp|darktable|rawtherapee|capture one|affinity|pixelmator|luminar"
    r"|picasa|snapseed|instagram|vsco|paint\.net|acdsee|irfanview|xnview|imagemagick|dxo",
    re.IGNORECASE,
)
# Changes that only lead away from the original.
_ONE_WAY = Change.CROPPED | Change.FRAMED | Change.GREYSCALE
_LABELS = {
    Change.FRAMED: "Framed",
    Change.MIRRORED: "Mirrored",
    Change.STRAIGHTENED: "Straightened",
    Change.CROPPED: "Cropped",
    Change.TURNED: "Turned",
    Change.GREYSCALE: "Greyscale",
    Change.FILTERED: "Filtered",
    Change.MARKED: "Retouched",
}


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


def from_camera(facts: Facts) -> bool:
    return bool(facts.camera) and not _EDITORS.search(facts.software or "")


def is_heic_original(facts: Facts) -> bool:
    return facts.format == "HEIC" and from_camera(facts)


def likely_origin(facts: Facts) -> tuple[int, ...]:
    """A sort key for pictures that each account for the other, so that no detail is at stake."""
    return (
        not from_camera(facts),
        not is_heic_original(facts),
        -area(facts),
        facts.lossless,
        -len(facts.extras),
        -facts.metadata_fields,
        facts.format != "JPEG",
    )


def in_doubt(proof: Comparison, source: Facts, copy: Facts) -> bool:
    """What the files say undoes a proof that their pixels gave."""
    # HEIC is judged with a codec's tolerance, which a slightly edited export can meet.
    if is_heic_original(copy) and source.format != "HEIC":
        return True
    # Two white shapes on nothing are equal once they are put on white.
    if proof.finding == Finding.IDENTICAL:
        return Extra.TRANSPARENCY in source.extras & copy.extras
    # Enlarged or reduced? If the pixels cannot tell, only a camera's mark on one file can.
    undecided = proof.source is None and area(source) != area(copy)
    return undecided and from_camera(source) == from_camera(copy)


def rank_pictures(
    candidates: Mapping[int, Contender], edits: Collection[Edit]
) -> tuple[list[int], str]:
    """The pictures of a group, best first, and why the first beats the second."""
    losses = dict.fromkeys(candidates, Change.NONE)
    for edit in edits:
        losses[edit.b] |= edit.seen_from(edit.a) & _ONE_WAY
        losses[edit.a] |= edit.seen_from(edit.b) & _ONE_WAY
    later = {edit.a if edit.source == edit.b else edit.b for edit in edits if edit.source}

    def merits(picture: int) -> dict[str, int]:
        """In order of weight; more is better."""
        facts, lost = candidates[picture].facts, losses[picture]
        return {
            "It is whole, and another file is damaged.": not facts.damaged,
            "It shows the full frame.": Change.CROPPED not in lost,
            "It is the picture itself, without a border or a screen around it.": (
                Change.FRAMED not in lost
            ),
            "It is in colour.": Change.GREYSCALE not in lost,
            "It is the camera's HEIC, not an export.": is_heic_original(facts),
            "It has the most detail.": area(facts),
            "It is the camera's original.": from_camera(facts),
            "The others were made from it.": picture not in later,
            "It has the richest metadata.": facts.metadata_fields,
            "It has the most copies, as an original would.": candidates[picture].files,
            "It is not a conversion to a lossless format.": not facts.lossless,
            "It is the least compressed.": candidates[picture].size,
        }

    order = sorted(candidates, key=lambda picture: ([*merits(picture).values()], picture))[::-1]
    best, next_best = merits(order[0]), merits(order[min(1, len(order) - 1)])
    reasons = (reason for reason in best if best[reason] != next_best[reason])
    return order, next(reasons, "Nothing sets it apart from the next.")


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
                reached.append(other)
    return changes


def reason_over_copies(keeper: Facts, copies: Collection[Facts]) -> str:
    if any(area(copy) > area(keeper) for copy in copies):
        return "It is the original: the larger file is an enlargement, with no more detail."
    if from_camera(keeper):
        return "It is the camera's original; the copies were made from it."
    if all(area(copy) < area(keeper) for copy in copies):
        return "It has the most detail; the copies were made from it."
    return "It is the original; the copies were saved from it."


def reason_over_identical(keeper: Facts, other: Facts) -> str:
    if other.lossless and not keeper.lossless:
        return f"The {other.format} holds the same pixels, and was made from it."
    if keeper.metadata_fields > other.metadata_fields or keeper.extras > other.extras:
        return "It has the same pixels as the others, and the richest metadata."
    return "The files show the same pixels, so any one would do."


def copy_label(copy: Facts, original: Facts) -> str:
    if area(copy) != area(original):
        return "Smaller copy" if area(copy) < area(original) else "Enlarged"
    return "Recompressed" if copy.format == original.format else "Converted"


def edit_label(change: Change) -> str:
    """For a picture that `change` leads to."""
    return next((label for kind, label in _LABELS.items() if kind in change), "Edited")

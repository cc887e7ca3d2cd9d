"""The labels and sentences for a duplicate group's files, made from the stored codes."""

import os

from photoclust.grouping.keepers import Reason
from photoclust.library.duplicates.folder_contest import common_parts
from photoclust.matching.relations import Change
from photoclust.model import SPARE, Member, Photo, Relation
from photoclust.store.duplicates import MemberRow

_EDIT_LABELS = {
    Change.TRIMMED: "Trimmed",
    Change.FRAMED: "Framed",
    Change.MIRRORED: "Mirrored",
    Change.STRAIGHTENED: "Straightened",
    Change.CROPPED: "Cropped",
    Change.TURNED: "Turned",
    Change.GREYSCALE: "Greyscale",
    Change.FILTERED: "Filtered",
    Change.MARKED: "Retouched",
    Change.MUTED: "Muted",
    Change.DUBBED: "Other sound",
}
_ANOTHER_VERSION = "Another version of the same shot. It goes only if you choose it."
_SENTENCES = {
    Reason.NONE: "",
    Reason.CHOSEN: "You chose it.",
    Reason.WHOLE: "It is whole, and another file is damaged.",
    Reason.FULL_LENGTH: "It is the whole video.",
    Reason.SOUND: "It has its sound.",
    Reason.FULL_FRAME: "It shows the full frame.",
    Reason.UNFRAMED: "It is the picture itself, without a border or a screen around it.",
    Reason.COLOUR: "It is in colour.",
    Reason.CAMERA_HEIC: "It is the camera's HEIC, not an export.",
    Reason.MOST_PIXELS: "It has the most detail.",
    Reason.FROM_CAMERA: "It is the camera's original.",
    Reason.CAME_FIRST: "The others were made from it.",
    Reason.MOST_METADATA: "It has the richest metadata.",
    Reason.MOST_COPIES: "It has the most copies, as an original would.",
    Reason.NOT_CONVERTED: "It is not a conversion to a lossless format.",
    Reason.LEAST_COMPRESSED: "It is the least compressed.",
    Reason.TIED: "Nothing sets it apart from the next.",
    Reason.NOT_ENLARGED: (
        "It is the original: the larger file is an enlargement, with no more detail."
    ),
    Reason.CAMERA_ORIGINAL: "It is the camera's original; the copies were made from it.",
    Reason.LARGEST: "It has the most detail; the copies were made from it.",
    Reason.ORIGINAL: "It is the original; the copies were saved from it.",
    Reason.LIKELY_ORIGINAL: "The others look like copies of it.",
    Reason.RICHEST: "It has the same pixels as the others, and the richest metadata.",
    Reason.ANY: "The files show the same pixels, so any one would do.",
    Reason.PREFERRED: "It has the same pixels as the others, and is in a preferred folder.",
    Reason.PROTECTED: "It has the same pixels as the others, and is in a protected folder.",
    Reason.SAME_BYTES: "The same file, byte for byte.",
    Reason.SAME_PIXELS: "The same pixels.",
    Reason.UNPROVED: (
        "It looks like a copy and no change was found, but that could not be proved. "
        "It goes only if you choose it."
    ),
    Reason.EDITED: _ANOTHER_VERSION,
    Reason.UNEDITED: _ANOTHER_VERSION,
}
_VIDEO_SENTENCES = {
    Reason.RICHEST: "It has the same picture and sound as the others, and the richest metadata.",
    Reason.ANY: "The files hold the same picture and sound, so any one would do.",
    Reason.PREFERRED: "It is the same video as the others, and is in a preferred folder.",
    Reason.PROTECTED: "It is the same video as the others, and is in a protected folder.",
    Reason.SAME_PIXELS: "The same coded picture and sound.",
}


def member(row: MemberRow, photo: Photo, reference: Photo, *, of_an_edit: bool) -> Member:
    reason = Reason(row.reason)
    text = sentence(reason, photo, reference)
    if row.relation == Relation.IDENTICAL:
        text = f"Identical to {_told_apart(reference, photo)}. {text}"
    elif of_an_edit and row.relation in SPARE:
        text = f"A copy of {_told_apart(reference, photo)}, which is another version. {text}"
    label, chosen = _label(row, photo, reference), reason == Reason.CHOSEN
    return Member(photo, row.relation, label, text, chosen=chosen, reference=reference)


def unchecked(photo: Photo) -> Member:
    text = "It looks like the others, but has not been checked yet. Clean Up leaves it until then."
    return Member(photo, Relation.UNCHECKED, "Not checked", text)


def _told_apart(photo: Photo, other: Photo) -> str:
    """Its path from where it parts from the other's."""
    return os.sep.join(photo.path.split(os.sep)[len(common_parts([photo.path, other.path])) :])


def sentence(reason: Reason, photo: Photo, reference: Photo) -> str:
    if reason in _VIDEO_SENTENCES and photo.kind == "video":
        return _VIDEO_SENTENCES[reason]
    if reason == Reason.LOSSY_SOURCE:
        return f"The {reference.format} holds the same pixels, and was made from it."
    if reason != Reason.SAVED_AGAIN:
        return _SENTENCES[reason]
    if (photo.width, photo.height) != (reference.width, reference.height):
        sizes = f"from {reference.width} × {reference.height} to {photo.width} × {photo.height}"
        return f"{'Reduced' if _area(photo) < _area(reference) else 'Enlarged'} {sizes}."
    if photo.format != reference.format:
        return f"Converted from {reference.format} to {photo.format}."
    return "Saved again at the same size, with nothing added."


def edit_label(change: Change) -> str:
    """For a picture that `change` leads to."""
    return next((label for kind, label in _EDIT_LABELS.items() if kind in change), "Edited")


def _label(row: MemberRow, photo: Photo, reference: Photo) -> str:
    if row.relation == Relation.KEEPER:
        return "Best"
    if row.relation == Relation.IDENTICAL:
        return "Identical"
    if row.relation == Relation.PROBABLE:
        return "Probable copy"
    if row.relation == Relation.EDIT:
        if photo.damaged:
            return "Damaged"
        return "Original" if row.reason == Reason.UNEDITED else edit_label(Change(row.change))
    if _area(photo) != _area(reference):
        return "Smaller copy" if _area(photo) < _area(reference) else "Enlarged"
    return "Recompressed" if photo.format == reference.format else "Converted"


def _area(photo: Photo) -> int:
    return photo.width * photo.height

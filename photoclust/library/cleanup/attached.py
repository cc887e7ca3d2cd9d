"""What a file has besides its picture, and would take with it. Each answer is a sentence."""

from photoclust.files.companions import Companions, same_content
from photoclust.files.facts import Extra
from photoclust.library.duplicates.scanned_files import ScannedFile
from photoclust.model import Photo

# Pixels are compared as opaque 8-bit RGB.
_UNSEEN = frozenset({Extra.TRANSPARENCY, Extra.BITS, Extra.CMYK})


def lost_inside(file: ScannedFile, keeper: ScannedFile) -> str | None:
    """For two files whose bytes differ."""
    facts, kept = file.facts, keeper.facts
    unseen = facts.extras & kept.extras & _UNSEEN
    if unseen and file.photo.picture != keeper.photo.picture:
        return f"It holds what the comparison cannot check: {', '.join(sorted(unseen))}."
    lost = sorted(facts.extras_beyond(kept))
    if facts.taken and not (kept.taken or "").startswith(facts.taken):
        lost.append("capture time")
    if facts.camera and not kept.camera:
        lost.append("camera details")
    return f"It holds what the best file lacks: {', '.join(lost)}." if lost else None


def lost_beside(
    photo: Photo, keeper: Photo, companions: Companions, *, thorough: bool
) -> str | None:
    """This can change while both files stay as they are, so it is asked again before a move."""
    theirs = companions.of(keeper.path)
    for own in companions.of(photo.path):
        if not any(same_content(own, other, thorough=thorough) for other in theirs):
            if any(other.kind == own.kind for other in theirs):
                return f"Its {own.kind} differs from the best file's."
            return f"The best file lacks its {own.kind}."
    return None

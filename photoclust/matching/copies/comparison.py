"""Two near-identical pictures at full size: is one a copy, and which came first?"""

from dataclasses import replace

import cv2

from photoclust.matching.copies.changes import NOISE
from photoclust.matching.copies.direction import Claim, likelier
from photoclust.matching.copies.findings import Comparison, Finding
from photoclust.matching.copies.lettering import blurring
from photoclust.matching.copies.pictures import CodedPicture, in_one_space
from photoclust.matching.copies.turning_and_toning import turned_and_toned

CHANGED = 2  # so many times a limit is a change; what lies between is doubtful
LEGIBLE = 0.3  # of the contrast of a stamp's ink: an error beyond it could be another stroke
READABLE = 5.5  # pixels: a JPEG that shows a line smaller shows no digit of it
# Detail may change by the first factor. Resizers and codecs soften it more, and exports sharpen it.
SLIGHTLY, SOFTENED = 1.07, 0.74
OVERHANG = 2.5  # pixels that a resizer may cut off
UNRELATED = 12  # times the noise that saving can add: this is no version of the same exposure
RETOUCHED = 0.15  # the most of the frame that a retouch covers


def compare(a: int, first: CodedPicture, b: int, second: CodedPicture) -> Comparison:
    """The comparison of pictures `a` and `b`. It does not depend on their order."""
    a, first, b, second = _prepared(a, first, b, second)
    if first.shape == second.shape and not cv2.norm(first.pixels, second.pixels, cv2.NORM_INF):
        if first.profile != second.profile:
            return Comparison(Finding.COPY, a if first.profile else b)
        # A lossy encoder does not hit given pixels exactly, so they came out of its file.
        lossy = None if first.lossless == second.lossless else b if first.lossless else a
        return Comparison(Finding.IDENTICAL, lossy)
    onward, back = Claim(first, second), Claim(second, first)
    if _two_exposures(onward, back):
        return Comparison(Finding.LOOKALIKE)
    claim, certain = likelier(onward, back)
    finding, source = _judge(claim), a if claim is onward else b
    if finding == Finding.COPY and not certain:
        # What the files say may settle it, but only if either could be the other's copy.
        if claim is onward and _judge(back) == Finding.COPY:
            return Comparison(finding, None, claim.misfit)
        finding = Finding.PROBABLE
    likely = certain or (claim is back and finding == Finding.PROBABLE)
    return Comparison(finding, source if likely else None, claim.misfit)


def prove_reduced(a: int, reduced: CodedPicture, copy: CodedPicture) -> Comparison | None:
    """With picture `a` decoded at a reduced scale. None if it takes a comparison at full size."""
    claim = Claim(*in_one_space(reduced, copy))
    proved = claim.is_plain and _judge(claim) == Finding.COPY
    return Comparison(Finding.COPY, a, claim.misfit) if proved else None


def examine_edit(a: int, first: CodedPicture, b: int, second: CodedPicture) -> Comparison:
    """For two pictures of one frame and size, perhaps mirrored, turned, filtered or captioned:
    which came first, unless they are two exposures. Never proves a copy."""
    a, first, b, second = _prepared(a, first, b, second)
    onward, back = (
        Claim(replace(source, pixels=turned_and_toned(source, edit)), edit)
        for source, edit in ((first, second), (second, first))
    )
    # Two edits of one original have noises of their own too, but frames are not turned or toned.
    as_they_are = onward.source.pixels is first.pixels
    if as_they_are and (_two_exposures(onward, back) or _judge(onward) == Finding.LOOKALIKE):
        return Comparison(Finding.LOOKALIKE)
    claim, certain = likelier(onward, back)
    if not certain and claim.misfit > min(onward.misfit, back.misfit):
        return Comparison(Finding.UNCLEAR)
    shown = claim.changes.noise <= 1
    source = None if not certain else a if claim is onward else b
    return Comparison(Finding.EDIT if shown else Finding.UNCLEAR, source)


def _prepared(
    a: int, first: CodedPicture, b: int, second: CodedPicture
) -> tuple[int, CodedPicture, int, CodedPicture]:
    """In one colour space, and first the one that can hold more, which is usually the original."""
    (a, first), (b, second) = sorted(
        zip((a, b), in_one_space(first, second), strict=True),
        key=lambda own: (-own[1].area, own[1].codec, own[1].steps.sum(), own[0]),
    )
    return a, first, b, second


def _judge(claim: Claim) -> Finding:
    prediction, copy = claim.prediction, claim.copy
    if prediction.overhang > OVERHANG:
        return Finding.UNCLEAR
    changes = claim.changes
    if changes.calm.novelty > UNRELATED * NOISE * (1 + copy.codec):
        return Finding.UNCLEAR
    softest = SOFTENED if prediction.resized or copy.codec else 1 / SLIGHTLY
    sharpest, tint = 2 if prediction.resized else SLIGHTLY, changes.tint
    if tint > CHANGED or not softest < prediction.gain < sharpest:
        return Finding.FILTER if changes.noise <= UNRELATED / 4 else Finding.UNCLEAR
    spot = float(changes.spots.max())
    if spot > CHANGED * (1 + (changes.printed and copy.codec)):
        # Pages and screens have no noise, so being equal elsewhere does not make them one exposure.
        if changes.printed:
            return Finding.LOOKALIKE
        small = (changes.spots > 1).mean() <= RETOUCHED
        return Finding.RETOUCH if small and changes.noise <= CHANGED else Finding.UNCLEAR
    exact = claim.source.lossless and copy.lossless and not prediction.resized
    if exact and cv2.norm(claim.source.pixels, copy.pixels, cv2.NORM_INF) > 1:
        return Finding.PROBABLE
    if max(spot, tint, changes.noise) > 1:
        return Finding.PROBABLE
    # A JPEG's steps vouch for luma. At the same size only ink that has next to none is in doubt.
    legible = LEGIBLE * (1 if not copy.jpeg else 1.8 if prediction.resized else 5)
    lines = [own for own in claim.source.lines if copy.codec or own.height_in(copy.luma) > READABLE]
    unsure = blurring(lines, copy.luma, changes.expected) > legible
    return Finding.PROBABLE if unsure else Finding.COPY


def _two_exposures(onward: Claim, back: Claim) -> bool:
    """Each has noise of its own. So have two copies of a lost original, but those are seldom
    coded alike, and nothing has moved between them."""
    first, second = onward.source, onward.copy
    if first.shape != second.shape or first.format != second.format:
        return False
    if not first.codec and min(c.prediction.sample.novelty for c in (onward, back)) <= NOISE:
        return False
    if first.jpeg and first.jpeg == second.jpeg:
        return True  # saving with the same tables leaves what was not edited as it was
    if min(onward.changes.noise, back.changes.noise) <= 1:
        return False
    # Cameras adjust their tables a little from shot to shot.
    fine, coarse = sorted((first.steps.sum(), second.steps.sum()))
    return bool(coarse <= 1.25 * fine or onward.changes.spots.max() > CHANGED)

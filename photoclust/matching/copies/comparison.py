"""Two near-identical pictures at full size: is one a copy, and which came first?"""

from dataclasses import dataclass, replace

import cv2

from photoclust.matching.copies.findings import Comparison, Finding
from photoclust.matching.copies.pixels import Fit, explain
from photoclust.matching.copies.resaving import CodedPicture
from photoclust.matching.copies.turning_and_toning import turned_and_toned

# Shares of coefficients that saving the source again must reproduce. Other encoders round
# differently, but with unchanged tables there is nothing to round.
AGREEMENT, AGREEMENT_THRIFTY, AGREEMENT_SAME_TABLES, AGREEMENT_ENLARGED = 0.8, 0.6, 0.97, 0.5
ONE_EXPOSURE = 0.87  # the noise of a second exposure leaves less agreement
EXACT = 0.998  # the very filter and encoder were found
CLEARLY_MORE = 0.1  # of agreement or independence
INHERITED = 0.6  # below this independence, a picture carries the other's JPEG steps
# A source that is this independent of steps this many times its own was not made from them.
INDEPENDENT, MUCH_COARSER = 0.9, 2
SPOT = 0.15  # the most of the frame that a retouch covers
PLAIN_SPOT = 1.5  # in local tolerances: less may be a copy made in an unknown way
QUIET = 0.1  # grey levels of unexplained noise that count as none
OWN_NOISE = 0.25, 0.75  # each of two exposures holds about half of their difference
FLICKER = 4.0  # in tolerated tints: light changes a little from frame to frame
LOCAL_MOVEMENT = 4.0  # in local tolerances: more than two compressions differ by
SIMILAR_STEPS = 1.25  # cameras adjust their tables from shot to shot


@dataclass(frozen=True, slots=True)
class _Claim:
    """That `copy` was made from `source`, which is the picture `origin`."""

    origin: int
    source: CodedPicture
    copy: CodedPicture
    fit: Fit
    reverse: Fit

    @property
    def proved(self) -> bool:
        source, copy, fit = self.source, self.copy, self.fit
        if not fit.within_tolerance:
            return False
        if source.area > copy.area:
            return True
        if source.area < copy.area:
            # The smaller file would stay, so a codec's wider tolerance is not good enough.
            return not copy.codec and fit.agreement >= AGREEMENT_ENLARGED
        if copy.jpeg:
            if (source.steps == copy.steps).all():
                return fit.agreement >= AGREEMENT_SAME_TABLES
            return fit.agreement >= (AGREEMENT_THRIFTY if fit.thrifty else AGREEMENT)
        if copy.lossless:
            return not source.lossless or cv2.norm(source.pixels, copy.pixels, cv2.NORM_INF) <= 1
        return source.format != copy.format or fit.own < OWN_NOISE[0]

    @property
    def beyond_doubt(self) -> bool:
        """The copy is reproduced exactly, and can hold much less than the source."""
        source, copy, fit = self.source, self.copy, self.fit
        coarser = (
            copy.steps.sum() > MUCH_COARSER * source.steps.sum() and fit.independence >= INDEPENDENT
        )
        return self.proved and fit.agreement >= EXACT and (source.area > copy.area or bool(coarser))

    @property
    def backwards(self) -> bool:
        """The source looks made from the copy: enlarged, or saved more finely."""
        if self.source.area < self.copy.area:
            return False
        if self.source.area > self.copy.area:
            return self.fit.agreement < EXACT and self.reverse.agreement >= AGREEMENT_ENLARGED
        if self.reverse.overall <= 1 and _agrees_more(self.reverse, self.fit):
            return not self.copy.codec or self.reverse.agreement >= AGREEMENT_SAME_TABLES
        finer = self.source.steps.sum() < self.copy.steps.sum()
        return finer and self.fit.independence < INHERITED

    @property
    def all_but_a_spot(self) -> bool:
        fit = self.fit
        quiet = self.copy.codec or fit.noise < QUIET
        spot = fit.local > PLAIN_SPOT and fit.changed <= SPOT
        return quiet and spot and max(fit.overall, fit.tint) <= 1


def compare(a: int, first: CodedPicture, b: int, second: CodedPicture) -> Comparison:
    """The comparison on pictures `a` and `b`. It does not depend on their order."""
    same_size = first.pixels.shape == second.pixels.shape
    if same_size and not cv2.norm(first.pixels, second.pixels, cv2.NORM_INF):
        # A lossy encoder does not hit given pixels exactly, so they came out of its file.
        lossy = None if first.lossless == second.lossless else b if first.lossless else a
        return Comparison(Finding.IDENTICAL, lossy)
    if (_capacity(first), a) < (_capacity(second), b):
        a, first, b, second = b, second, a, first
    usual = _Claim(a, first, second, explain(first, second), Fit())
    if usual.beyond_doubt:
        return _concluded(Finding.COPY, [usual])  # the other way round cannot do better
    back = explain(second, first)
    claims = [replace(usual, reverse=back), _Claim(b, second, first, back, usual.fit)]
    proved = [claim for claim in claims if claim.proved]
    # A slight edit, finely saved, accounts for its original but must not replace it.
    if len(proved) == 2 or (proved and not proved[0].backwards):
        return _concluded(Finding.COPY, proved)
    if same_size and _two_exposures(*claims):
        return Comparison(Finding.LOOKALIKE)
    if spots := [claim for claim in claims if claim.all_but_a_spot]:
        # Pages and screens have no noise, so being equal elsewhere does not make them one exposure.
        if any(claim.fit.printed for claim in spots):
            return Comparison(Finding.LOOKALIKE)
        return _concluded(Finding.RETOUCH, spots)
    return Comparison(Finding.UNCLEAR)


def examine_edit(a: int, first: CodedPicture, b: int, second: CodedPicture) -> Comparison:
    """For two pictures of one frame and size, perhaps mirrored, turned, filtered or captioned:
    which came first, unless they are two exposures. Never proves a copy."""
    like_second, like_first = (
        replace(source, pixels=turned_and_toned(source.pixels, edit.pixels))
        for source, edit in ((first, second), (second, first))
    )
    onward, back = explain(like_second, second), explain(like_first, first)
    claims = _Claim(a, first, second, onward, back), _Claim(b, second, first, back, onward)
    # Two edits of one original have noises of their own too, but frames are not turned or toned.
    if like_second.pixels is first.pixels:
        other_page = all(fit.printed and fit.local > PLAIN_SPOT for fit in (onward, back))
        if other_page or _two_exposures(*claims):
            return Comparison(Finding.LOOKALIKE)
    if (likelier := _likelier(*claims)) is None:
        return Comparison(Finding.UNCLEAR)
    shown = likelier.fit.agreement >= ONE_EXPOSURE
    return Comparison(Finding.EDIT if shown else Finding.UNCLEAR, likelier.origin)


def _capacity(saved: CodedPicture) -> tuple[int, bool, float]:
    """Greater for the file that can hold more, which is usually the original."""
    return saved.area, not saved.codec, -float(saved.steps.sum())


def _concluded(finding: Finding, claims: list[_Claim]) -> Comparison:
    best = claims[0] if len(claims) == 1 else _likelier(*claims)
    if best is None:
        return Comparison(finding, None, max(claim.fit.misfit for claim in claims))
    return Comparison(finding, best.origin, best.fit.misfit)


def _likelier(first: _Claim, second: _Claim) -> _Claim | None:
    """Each picture accounts for the other. Which one bears the marks of having come second?"""
    orders = (first, second), (second, first)
    if first.source.area != second.source.area:
        down, up = orders[first.source.area < second.source.area]
        return next((claim for claim in (down, up) if claim.fit.agreement >= EXACT), None)
    for one, other in orders:
        if other.fit.independence < min(INHERITED, one.fit.independence - CLEARLY_MORE):
            return one
    for one, other in orders:
        # A codec never agrees, so against one only an exact re-save counts.
        if _agrees_more(one.fit, other.fit) and (
            one.fit.agreement >= EXACT or not other.copy.codec
        ):
            return one
    return None


def _agrees_more(one: Fit, other: Fit) -> bool:
    missed, other_missed = 1 - one.agreement, 1 - other.agreement
    return other_missed > min(missed + CLEARLY_MORE, 2 * missed + 1 - EXACT)


def _two_exposures(first: _Claim, second: _Claim) -> bool:
    """Each has noise of its own. So have two copies of a lost original, but those are seldom
    coded alike, and nothing has moved between them."""
    fits = first.fit, second.fit
    if not all(OWN_NOISE[0] < fit.own < OWN_NOISE[1] and fit.tint <= FLICKER for fit in fits):
        return False
    if _coded_alike(first.source, first.copy):
        return all(fit.agreement < ONE_EXPOSURE for fit in fits)
    if first.source.codec or first.copy.codec:
        return False
    return all(fit.noise >= QUIET and fit.local > LOCAL_MOVEMENT for fit in fits)


def _coded_alike(first: CodedPicture, second: CodedPicture) -> bool:
    coarse, fine = sorted((float(first.steps.sum()), float(second.steps.sum())), reverse=True)
    return first.format == second.format and coarse <= SIMILAR_STEPS * fine

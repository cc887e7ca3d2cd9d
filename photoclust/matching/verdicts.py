"""Two near-identical pictures at full size: is one a copy, and which came first?"""

from dataclasses import dataclass

import cv2

from photoclust.matching.findings import Finding, Verdict
from photoclust.matching.pixels import Fit, explain
from photoclust.matching.resaving import Saved

# Shares of coefficients that saving the source again must reproduce. Other encoders round
# differently, but with unchanged tables there is nothing to round.
AGREEMENT, AGREEMENT_THRIFTY, AGREEMENT_SAME_TABLES, AGREEMENT_ENLARGED = 0.8, 0.6, 0.97, 0.5
EXACT = 0.998
CLEARLY_MORE = 0.1
INHERITED = 0.6  # below this independence, a picture carries the other's JPEG steps
SPOT = 0.15  # the most of the frame that a retouch covers
QUIET = 0.1  # grey levels of unexplained noise that count as none
OWN_NOISE = 0.25, 0.75  # each of two exposures holds about half of their difference
FLICKER = 2.0  # in tolerated tints: light changes a little from frame to frame
LOCAL_MOVEMENT = 4.0  # in local tolerances: more than two compressions differ by
SIMILAR_STEPS = 1.25  # cameras adjust their tables from shot to shot


@dataclass(frozen=True, slots=True)
class _Claim:
    """That `copy` was made from `source`, which is the picture `origin`."""

    origin: int
    source: Saved
    copy: Saved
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
    def backwards(self) -> bool:
        """The source looks made from the copy: enlarged, or saved more finely."""
        if self.source.area < self.copy.area:
            return False
        if self.source.area > self.copy.area:
            return self.fit.agreement < EXACT and self.reverse.agreement >= AGREEMENT_ENLARGED
        finer = self.source.steps.sum() < self.copy.steps.sum()
        return finer and self.fit.independence < INHERITED

    @property
    def all_but_a_spot(self) -> bool:
        fit = self.fit
        quiet = self.copy.codec or fit.noise < QUIET
        return quiet and max(fit.overall, fit.tint) <= 1 < fit.local and fit.changed <= SPOT


def compare(a: int, first: Saved, b: int, second: Saved) -> Verdict:
    """The verdict on pictures `a` and `b`. It does not depend on their order."""
    same_size = first.pixels.shape == second.pixels.shape
    if same_size and not cv2.norm(first.pixels, second.pixels, cv2.NORM_INF):
        # A lossy encoder does not hit given pixels exactly, so they came out of its file.
        lossy = None if first.lossless == second.lossless else b if first.lossless else a
        return Verdict(Finding.IDENTICAL, lossy)
    onward, back = explain(first, second), explain(second, first)
    claims = [_Claim(a, first, second, onward, back), _Claim(b, second, first, back, onward)]
    if proved := [claim for claim in claims if claim.proved]:
        # A slight edit, finely saved, accounts for its original but must not replace it.
        if len(proved) == 1 and proved[0].backwards:
            return Verdict(Finding.UNCLEAR)
        return _verdict(Finding.COPY, proved)
    if same_size and _two_exposures(*claims):
        return Verdict(Finding.LOOKALIKE)
    if spots := [claim for claim in claims if claim.all_but_a_spot]:
        # Pages and screens have no noise, so being equal elsewhere does not make them one exposure.
        if any(claim.fit.printed for claim in spots):
            return Verdict(Finding.LOOKALIKE)
        return _verdict(Finding.RETOUCH, spots)
    return Verdict(Finding.UNCLEAR)


def _verdict(finding: Finding, claims: list[_Claim]) -> Verdict:
    best = claims[0] if len(claims) == 1 else _likelier(*claims)
    if best is None:
        return Verdict(finding, None, max(claim.fit.misfit for claim in claims))
    return Verdict(finding, best.origin, best.fit.misfit)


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
        if one.fit.agreement >= EXACT > other.fit.agreement:
            return one
        if not other.copy.codec and one.fit.agreement > other.fit.agreement + CLEARLY_MORE:
            return one
    return None


def _two_exposures(first: _Claim, second: _Claim) -> bool:
    """Each has noise of its own. So have two copies of a lost original, but those are seldom
    coded alike, and nothing has moved between them."""
    fits = first.fit, second.fit
    if not all(OWN_NOISE[0] < fit.own < OWN_NOISE[1] and fit.tint <= FLICKER for fit in fits):
        return False
    if _coded_alike(first.source, first.copy):
        return all(fit.agreement < AGREEMENT_SAME_TABLES - CLEARLY_MORE for fit in fits)
    if first.source.codec or first.copy.codec:
        return False
    return all(fit.noise >= QUIET and fit.local > LOCAL_MOVEMENT for fit in fits)


def _coded_alike(first: Saved, second: Saved) -> bool:
    coarse, fine = sorted((float(first.steps.sum()), float(second.steps.sum())), reverse=True)
    return first.format == second.format and coarse <= SIMILAR_STEPS * fine

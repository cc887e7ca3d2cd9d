"""The proof of a copy: does saving one picture again account for every block of the other?

Errors are root mean squares over a block, in grey levels. Each test divides an error by what it
tolerates there, and the worst block decides.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from photoclust.matching.copies import blocks, webp
from photoclust.matching.copies.resaving import (
    CodedPicture,
    as_stored,
    beyond_steps,
    imitate,
    resaved,
)

Maps = dict[str, np.ndarray]

BAND = 64  # rows measured at a time, which bounds memory and stays in the cache
SAMPLED, ENOUGH_COARSE = 8, 5000  # one band in so many, if they hold so many coarse coefficients
BINS = 8  # blocks are judged against others that are about as busy
LEAST_BIN = 24  # among fewer blocks, one spot would set what is usual
BLANK = 0.05  # a block with less detail is one colour
ROUNDING = 0.9  # decoders and colour conversions differ by about this
# How many times the usual error of equally busy blocks is allowed in one block, and in 3 × 3.
FACTORS = 5.0, 2.5
# The usual error may be this much, plus a share of the block's detail for an unknown filter.
USUAL_ERROR, USUAL_RESAMPLING = 0.4, 0.12
TINT, RESIZED_TINT = 0.35, 0.5  # a shift of tone or colour that the whole frame shares
LOCAL = 6  # a greater shift counts as this much towards the tint, or one caption would make one
SHIFT = 2.0  # a shift of tone or colour over 3 × 3 blocks
COLOUR_ROUNDING, COLOUR_FACTOR = 3.0, 3.0
# Once the very filter and encoder are found, little is left to excuse.
REPRODUCED, REPRODUCED_TOLERANCE = 0.98, 0.4
THRIFTY_SHARE = 0.06  # an encoder that saves bits drops most where the block is busiest
SOFT = 5.0  # a block with less detail holds no edge
COARSE_STEP = 3  # finer steps drown in the rounding of pixels

# WebP, AVIF, HEIC and JPEG XL ("codecs") state no steps, so their whole error is judged.
CODEC_FACTORS = 4.2, 2.4
USUAL_CODEC_ERROR, USUAL_CODEC_SHARE = 2.5, 0.5
FADING, FADING_FACTOR = 0.9, 2.2  # the part of the error that weakens the detail, as a blur does
CODEC_TINT, CODEC_SHIFT = 1.2, 4.0
NEAR_MISS = 3  # tolerances; within it a WebP file is worth reproducing
# Of a difference made by noise, half is in each picture; compression mostly takes detail away.
OWN_NOISE, CODEC_NOISE = 0.45, 0.4
# Compression moves a strong coefficient either way, and a blur only weakens it. In units of the
# usual difference: what is strong, and how much the strong ones may lose on average.
STRONG, SOFTENING = 4, 1.2
SOFTENING_SAMPLE = 2_000_000  # bytes of pixels
FEW_STRONG = 30  # this many that lost nothing are counted in, so that a handful cannot decide


@dataclass(frozen=True, slots=True)
class Fit:
    """How well a source accounts for a supposed copy. Up to 1 is within the tolerance."""

    local: float = np.inf  # the worst block
    overall: float = np.inf  # the usual block: noise of its own, or a filter on the detail
    tint: float = np.inf
    changed: float = 1  # share of the blocks that are beyond the tolerance
    printed: bool = False  # mostly blank, and the rest is hard edges: a page or a screen
    misfit: float = np.inf  # mean error that the copy's steps leave unexplained
    # In the calmer half of the frame: the unexplained error, and how much of the difference is
    # in the copy. That is 0 if it only lost detail, 1 if it only gained, and half for two noises.
    noise: float = 0
    own: float = 0
    agreement: float = 0  # share of the copy's coefficients that saving the source reproduces
    thrifty: bool = False  # the copy's encoder rounds towards zero, which lowers the agreement
    # How far the source's coefficients lie from a JPEG's steps: 1 for a picture that never met
    # them, and near 0 for one that was itself made from this JPEG.
    independence: float = 1

    @property
    def within_tolerance(self) -> bool:
        return max(self.local, self.overall, self.tint) <= 1


def explain(source: CodedPicture, copy: CodedPicture) -> Fit:
    """Compare at the full size of `copy`, on the block grid of its file."""
    given = as_stored(source.pixels, copy.orientation)
    copy = replace(copy, pixels=as_stored(copy.pixels, copy.orientation), orientation=1)
    if (imitation := imitate(given, copy)) is None:
        return Fit()
    guess, steps = imitation
    again = resaved(guess, copy.jpeg) if copy.jpeg else guess
    maps = _measure_frame(copy, guess, again, steps)
    codec, resized = copy.codec, given.shape != guess.shape
    if thrifty := bool((steps != copy.steps).any()):
        maps["leeway"] += THRIFTY_SHARE * maps["detail"]
    worst, overall = _judge(maps, codec=codec, resized=resized)
    agreement = _share(maps["agreeing"], maps["coded"], default=1)
    if copy.jpeg and agreement >= REPRODUCED and _reproduced(maps):
        worst /= REPRODUCED_TOLERANCE
    # Chosen by both pictures alike, or the choice would favour blocks where one is less noisy.
    calm = maps["both details"] <= np.median(maps["both details"])
    calm &= maps["difference"] <= np.quantile(maps["difference"][calm], 0.95)  # not what moved
    own, difference = (float(maps[name][calm].mean()) for name in ("own", "difference"))
    if codec and source.area <= copy.area:
        overall = max(overall, own / (OWN_NOISE * difference + CODEC_NOISE))
    if codec:
        overall = max(overall, _softening(copy.pixels, guess) / SOFTENING)
    fit = Fit(
        local=float(worst.max()),
        overall=overall,
        tint=_tint(maps["shift"], maps["mean"])
        / (CODEC_TINT if codec else RESIZED_TINT if resized else TINT),
        changed=float((worst > 1).mean()),
        printed=_printed(maps["detail"]),
        misfit=float(maps["error"].mean()),
        noise=float(np.median(maps["fine error"][calm])),
        own=own / max(difference, 1e-6),
        agreement=agreement,
        thrifty=thrifty,
        independence=12 * _share(maps["off step"], maps["coarse"], default=1 / 12),
    )
    near_miss = 1 < max(fit.local, fit.overall, fit.tint) <= NEAR_MISS
    if near_miss and codec and copy.format == "WebP" and webp.reproduces(guess, copy.pixels):
        return replace(fit, local=0, overall=0, tint=0, changed=0, misfit=0, agreement=1)
    return fit


def _judge(maps: Maps, *, codec: bool, resized: bool) -> tuple[np.ndarray, float]:
    """Error over tolerance: for each block, and for the usual block."""
    error, detail, leeway = maps["error"], maps["detail"], maps["leeway"]
    # Filters and predictive codecs spread the error of an edge to the blocks beside it.
    busy = (detail + blocks.nearby_maximum(detail)) / 2 if codec or resized else detail
    usual = _usual(error, busy)
    if codec:
        allowed = USUAL_CODEC_ERROR + USUAL_CODEC_SHARE * busy
    else:
        allowed = USUAL_ERROR + resized * USUAL_RESAMPLING * busy
    floor = ROUNDING * (2 if codec else 1) + leeway
    block_factor, patch_factor = CODEC_FACTORS if codec else FACTORS
    colour_usual = _usual(maps["colour error"], blocks.nearby_maximum(maps["colour detail"]))
    tests = [
        error / (floor + block_factor * usual),
        _patches(error) / _patches(floor + patch_factor * usual),
        np.abs(_patches(maps["shift"])).max(axis=2)
        / ((CODEC_SHIFT if codec else SHIFT) + usual / 2 + leeway),
        maps["colour error"] / (COLOUR_ROUNDING + COLOUR_FACTOR * colour_usual),
    ]
    if codec:
        faded = np.abs(maps["faded"])
        tests.append(_patches(faded) / _patches(FADING + FADING_FACTOR * _usual(faded, detail)))
    return np.maximum.reduce(tests), float((usual / allowed).max())


def _measure_frame(
    copy: CodedPicture, guess: np.ndarray, again: np.ndarray, kept_to: np.ndarray
) -> Maps:
    def every(stride: int) -> Maps:
        bands = [
            _measure(copy.pixels[rows], guess[rows], again[rows], copy.steps, kept_to)
            for rows in (slice(top, top + BAND) for top in range(0, len(guess), stride * BAND))
        ]
        return {name: np.concatenate([band[name] for band in bands]) for name in bands[0]}

    # If every pixel comes out the same, no block has an error, and a sample tells the direction.
    if len(guess) > SAMPLED * BAND and not cv2.norm(again, copy.pixels, cv2.NORM_INF):
        sample = every(SAMPLED)
        if sample["coarse"].sum() >= ENOUGH_COARSE:
            return sample
    return every(1)


def _measure(
    target: np.ndarray, guess: np.ndarray, again: np.ndarray, steps: np.ndarray, kept_to: np.ndarray
) -> Maps:
    """Figures for each block of the copy, of the source, and of the source saved like the copy."""
    planes = [blocks.planes(pixels) for pixels in (target, guess, again)]
    found, given, saved = (blocks.spectra(plane[0]) for plane in planes)
    difference, from_saved, size = found - given, np.abs(found - saved), np.abs(found)
    excess = np.minimum(beyond_steps(difference, kept_to), from_saved)
    unit = np.maximum(steps, 1)
    coded = np.maximum(size, np.abs(saved)) > np.maximum(unit / 2, COARSE_STEP / 2)
    coded[..., 0] = False
    coarse = coded & (size > 1.5 * unit) & (steps >= COARSE_STEP)
    # Means agree too easily to count for a copy, but in a plain frame only they count against it.
    coded[..., 0] = from_saved[..., 0] >= max(unit[0] / 2, COARSE_STEP)
    off_step = np.minimum(np.abs(difference) / unit, 0.5) ** 2

    colours = [plane[1:] for plane in planes]
    found_mean, given_mean, saved_mean = (np.dstack(list(blocks.means(plane))) for plane in planes)
    # Anything between the source and its re-save is explained.
    explained = np.clip(
        found_mean, np.minimum(given_mean, saved_mean), np.maximum(given_mean, saved_mean)
    )
    colour_loss = _distance(colours[2], colours[1])
    colour_error = np.minimum(
        _distance(colours[0], colours[2]), _distance(colours[0], colours[1]) - colour_loss
    )
    colour_power = _power(colours[1]) - (given_mean[..., 1:] ** 2).sum(axis=2)
    fine = np.s_[..., 1:]
    detail = blocks.strength(given[fine])
    return {
        "error": blocks.strength(excess),
        "from saved": blocks.strength(from_saved),
        "fine error": blocks.strength(excess[fine]),
        "detail": detail,
        "both details": detail**2 + blocks.strength(found[fine]) ** 2,
        "faded": np.einsum("...k,...k", difference[fine], given[fine]) / (64 * (detail + 1)),
        # Pixels cut off at black or white no longer show the coefficients that were stored.
        "leeway": blocks.strength(beyond_steps(saved - given, steps)),
        "own": np.einsum("...k,...k", difference[fine], found[fine]) / blocks.SIDE**2,
        "difference": blocks.strength(difference[fine]) ** 2,
        "mean": given_mean,
        "shift": found_mean - explained,
        "colour error": np.maximum(colour_error, 0),
        "colour detail": np.sqrt(np.maximum(colour_power, 0)),
        "coded": np.array([np.count_nonzero(coded)]),
        "agreeing": np.array([np.count_nonzero(coded & (from_saved < unit / 2))]),
        "coarse": np.array([np.count_nonzero(coarse)]),
        "off step": np.array([np.vdot(off_step, coarse.astype(np.float32))]),
    }


def _softening(target: np.ndarray, guess: np.ndarray) -> float:
    """A blur of the whole frame looks usual in every block, so it needs a test of its own."""
    rows = np.arange(len(guess)) // blocks.SIDE % max(guess.size // SOFTENING_SAMPLE, 1) == 0
    found, given = (blocks.spectra(blocks.luma(p[rows]))[..., 1:] for p in (target, guess))
    usual = max(float((found - given).std()), ROUNDING)
    lost = ((given - found) * np.sign(given))[np.abs(given) > STRONG * usual]
    return float(lost.sum() / (lost.size + FEW_STRONG) / usual)


def _reproduced(maps: Maps) -> bool:
    """Nearly all blocks that hold anything come out exactly, in tone and in colour."""
    marked = maps["detail"] >= BLANK
    exact = (maps["from saved"] < 1e-3) & (maps["colour error"] < 1e-3)
    return bool((exact & marked).sum() >= 0.9 * marked.sum() > 0)


def _printed(detail: np.ndarray) -> bool:
    marks = detail[detail >= BLANK]
    return bool(marks.size < detail.size / 2 and (marks < SOFT).sum() <= marks.size / 4)


def _patches(values: np.ndarray) -> np.ndarray:
    return cv2.blur(values, (3, 3))


def _power(colours: np.ndarray) -> np.ndarray:
    return blocks.means(colours * colours).sum(axis=0)


def _distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sqrt(_power(first - second))


def _share(part: np.ndarray, whole: np.ndarray, default: float) -> float:
    return float(part.sum() / whole.sum()) if whole.any() else default


def _usual(error: np.ndarray, detail: np.ndarray) -> np.ndarray:
    """For each block, the median error of the blocks that are about as busy."""
    order = _ascending(detail)
    details, errors = detail.ravel()[order], error.ravel()[order]
    # A page is mostly blank, and its print must still fill several bins.
    blank = int(np.searchsorted(details, BLANK))
    count = min(BINS, max((len(order) - blank) // LEAST_BIN, 1))
    cuts = np.unique([0, *np.linspace(blank, len(order), count + 1).astype(int)])
    bins = [slice(start, end) for start, end in pairwise(cuts)]
    levels = [float(np.median(details[part])) for part in bins]
    usual = [float(np.median(errors[part])) for part in bins]
    beyond = np.maximum(detail / max(levels[-1], 1), 1)
    return (np.interp(detail, levels, usual) * np.sqrt(beyond)).astype(np.float32)


def _ascending(values: np.ndarray) -> np.ndarray:
    """A stable `argsort` of float32 that is not negative, whose bits sort as its values do."""
    keys = values.ravel().view(np.int32).astype(np.int64) << 32 | np.arange(values.size)
    return np.sort(keys) & 0xFFFFFFFF


def _tint(shift: np.ndarray, mean: np.ndarray) -> float:
    """The part of the shifts that follows from the source's tone and colour."""
    stride = max(1, shift.shape[0] * shift.shape[1] // 20_000)
    shifts, values = shift.reshape(-1, 3)[::stride], mean.reshape(-1, 3)[::stride] / 128
    terms = np.column_stack([np.ones(len(values)), values, values[:, 0] ** 2])
    fitted = terms @ np.linalg.lstsq(terms, shifts.clip(-LOCAL, LOCAL), rcond=None)[0]
    return float(np.sqrt((fitted**2).sum(axis=1).mean()))

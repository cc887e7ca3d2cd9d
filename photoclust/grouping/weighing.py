"""Weighing what is known of each pair of pictures: its match, its looks and its capture times."""

import numpy as np

from photoclust.matching.relations import CERTAIN, LEAST_SCORE, SUREST

LINK = np.dtype([("a", "i8"), ("b", "i8"), ("score", "f8"), ("inliers", "i8"), ("coverage", "f8")])
RESEMBLANCE = np.dtype(
    [
        ("a", "<i8"),
        ("b", "<i8"),
        ("colours", "<f4"),  # the palettes' similarity
        ("unmatched", "<f4"),  # the score that those give a pair with no match
        ("likeness", "<f4"),  # of the class tokens; NaN without the model
        ("background", "<f4"),  # the likeness that the two have to other subjects of their kind
        ("seconds", "<f4"),  # between shots that follow each other in one camera; otherwise NaN
    ]
)
EVIDENCE = np.dtype(
    [
        ("a", "i8"),
        ("b", "i8"),
        ("score", "f8"),  # that they show one subject
        ("weight", "f8"),  # against each other's links, in clustering
        ("burst", "?"),
        ("same_place", "?"),
    ]
)

# Log odds for each unit of likeness: above the background, and above a fixed level.
PER_MARGIN, PER_LIKENESS, EVEN_LIKENESS = 12, 4, 0.75
# The log odds that looks must overcome to undo a match: of a backdrop, and of the whole frame.
FIRMEST = 4, 14
# A link's weight grows by this power of e with its likeness or, without the model, its colours.
LIKENESS_PULL, COLOUR_PULL = 4, 2
UNMATCHED_COVERAGE = 0.05  # what a pair that only looks alike counts as
# Without the model nothing speaks for a panorama that meets at its rims, so more is granted.
LEAST_COVERAGE, LEAST_COVERAGE_UNSEEN = 1e-5, 0.01
BURST_SECONDS, PLACE_SECONDS = 3, 120
# Clocks can be wrong, and a scanner has one too, so a burst's frames must also be this alike.
BURST_LIKENESS, BURST_COLOURS = 0.5, 0.9
BURST_SCORE = 0.999
PLACE_INLIERS = 12  # unrelated pictures seldom reach eight


def weigh(links: np.ndarray, resemblances: np.ndarray) -> np.ndarray:
    """EVIDENCE, sorted by pair, from LINK and RESEMBLANCE rows.

    Of links on one pair the last counts. A link without a likeness keeps its score.
    """
    pairs, matched, looks = _side_by_side(links, resemblances)
    seen = np.isfinite(looks["likeness"])
    coverage = np.where(matched["inliers"] > 0, matched["coverage"], UNMATCHED_COVERAGE)
    explained = np.sqrt(coverage.clip(np.where(seen, LEAST_COVERAGE, LEAST_COVERAGE_UNSEEN)))

    by_details = _log_odds(np.fmax(matched["score"], looks["unmatched"]))
    by_details = np.minimum(by_details, np.interp(explained, (0, 1), FIRMEST))
    by_looks = PER_MARGIN * (looks["likeness"] - looks["background"])
    by_looks += PER_LIKENESS * (looks["likeness"] - EVEN_LIKENESS)
    scores = np.where(seen, 1 / (1 + np.exp(-by_details - by_looks)), matched["score"])
    pull = np.where(seen, LIKENESS_PULL * looks["likeness"], COLOUR_PULL * looks["colours"])

    evidence = np.zeros(len(pairs), EVIDENCE)
    evidence["a"], evidence["b"] = pairs.T
    alike = np.where(seen, looks["likeness"] >= BURST_LIKENESS, looks["colours"] >= BURST_COLOURS)
    evidence["burst"] = alike & (looks["seconds"] <= BURST_SECONDS)
    evidence["score"] = np.maximum(scores, BURST_SCORE * evidence["burst"])
    evidence["weight"] = explained * np.exp(np.nan_to_num(pull))
    evidence["same_place"] = (looks["seconds"] <= PLACE_SECONDS) | (
        (matched["score"] >= CERTAIN) & (matched["inliers"] >= PLACE_INLIERS)
    )
    return evidence[(evidence["score"] >= LEAST_SCORE) | evidence["same_place"]]


def _log_odds(scores: np.ndarray) -> np.ndarray:
    bounded = scores.clip(1 - SUREST, SUREST)
    return np.log(bounded / (1 - bounded))


def _side_by_side(
    links: np.ndarray, resemblances: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair once, with its link (or zeros) and its resemblance (or NaN)."""
    ends = np.concatenate([ends_of(links), ends_of(resemblances)])
    pictures, nodes = np.unique(ends, return_inverse=True)
    keys, rows = np.unique(nodes.reshape(-1, 2) @ (len(pictures), 1), return_inverse=True)
    matched, looks = np.zeros(len(keys), LINK), np.zeros(len(keys), RESEMBLANCE)
    looks[:] = 0, 0, np.nan, np.nan, np.nan, np.nan, np.nan
    matched[rows[: len(links)]], looks[rows[len(links) :]] = links, resemblances
    return pictures[np.column_stack(np.divmod(keys, max(len(pictures), 1)))], matched, looks


def ends_of(rows: np.ndarray) -> np.ndarray:
    """(rows, 2) pictures."""
    return np.column_stack([rows["a"], rows["b"]])

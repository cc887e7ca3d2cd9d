"""Tentative matches between the features of two pictures."""

import numpy as np

from photoclust.features.compiled import compiled, popcount, squared_distance
from photoclust.features.local import Features

# Far looser than Lowe's 0.7 to 0.8: one-match hypotheses cope with mostly wrong matches.
RATIO = 0.9
MAX_MATCHES = 500  # more would change no verdict, and each costs time in RANSAC
FINALISTS = 4  # nearest codes whose descriptors are compared exactly
_NONE = np.int32(2**31 - 1)


def correspond(a: Features, b: Features) -> tuple[np.ndarray, np.ndarray]:
    """Frames of `a` and of `b` that may show the same spots, most distinctive first."""
    a = a.as_query()
    # Describers differ if a scan changed the setting under a search.
    if len(a) == 0 or len(b) < FINALISTS or a.describer != b.describer:
        return a.frames[:0], b.frames[:0]
    claimant, ratios = _claims(a.codes, a.descriptors, b.codes, b.descriptors, RATIO**2)
    claimed = np.flatnonzero(claimant >= 0)
    claimed = claimed[np.argsort(ratios[claimed], kind="stable")[:MAX_MATCHES]]
    return a.frames[claimant[claimed]], b.frames[claimed]


@compiled
def _claims(
    codes_a: np.ndarray, a: np.ndarray, codes_b: np.ndarray, b: np.ndarray, max_ratio: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each feature of b, the closest feature of a that passes the ratio test with it."""
    count = len(b)
    claimant = np.full(count, -1, np.intp)
    closest = np.full(count, _NONE, np.int32)
    ratios = np.ones(count, np.float32)
    keys = np.empty(count, np.int32)
    for i in range(len(a)):
        w0, w1, w2, w3 = codes_a[0, i], codes_a[1, i], codes_a[2, i], codes_a[3, i]
        # Distance above index in one integer, so that a plain minimum finds both.
        for j in range(count):
            bits = popcount(w0 ^ codes_b[0, j]) + popcount(w1 ^ codes_b[1, j])
            bits += popcount(w2 ^ codes_b[2, j]) + popcount(w3 ^ codes_b[3, j])
            keys[j] = bits << 16 | j
        best, second, nearest = _NONE, _NONE, 0
        for _ in range(FINALISTS):
            key = _NONE
            for j in range(count):
                key = min(key, keys[j])
            finalist = int(key & 0xFFFF)
            keys[finalist] = _NONE
            distance = squared_distance(a, i, b, finalist)
            if distance < best:
                best, second, nearest = distance, best, finalist
            elif distance < second:
                second = distance
        if best < max_ratio * second and best < closest[nearest]:
            claimant[nearest], closest[nearest], ratios[nearest] = i, best, best / second
    return claimant, ratios

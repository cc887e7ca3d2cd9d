"""Descriptors with known clusters."""

import numpy as np


def clusters(count, dimensions, each=50, seed=0):
    """The points as descriptor levels, the cluster of each, and the true centres."""
    rng = np.random.default_rng(seed)
    centres = rng.uniform(2, 13, (count, dimensions))
    labels = np.repeat(np.arange(count), each)
    points = centres[labels] + rng.normal(0, 1, (len(labels), dimensions))
    return np.rint(points).clip(0, 15).astype(np.uint8), labels, centres


def noise(count, dimensions, seed=0):
    return np.random.default_rng(seed).integers(0, 16, (count, dimensions), np.uint8)

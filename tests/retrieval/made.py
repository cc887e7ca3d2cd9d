"""Indexes of made-up features, whose words are known."""

import numpy as np

from photoclust.features import colour
from photoclust.features.local import Describer, Features
from photoclust.features.sift import Sift
from photoclust.retrieval.index import Index
from photoclust.retrieval.scoring import terms_of
from photoclust.retrieval.segments import build_segment
from photoclust.vocabulary.flat import Flat
from photoclust.vocabulary.words import FINE
from tests.vocabulary.planted import noise

WORDS, WORDS_A_CELL = 600, 6
CENTRES = noise(WORDS, 128).clip(3, 12)
VOCABULARY = Flat(CENTRES * np.uint8(FINE), np.arange(WORDS, dtype=np.int32) // WORDS_A_CELL)


def features(words, seed=0):
    """One for each word, somewhere in the frame and somewhere in the word's cell."""
    rng = np.random.default_rng(seed)
    descriptors = CENTRES[words] + rng.choice([-2, 2], (len(words), 128))
    frames = rng.uniform([0, 0, 0.01, 0], [1, 1, 0.05, 2 * np.pi], (len(words), 4))
    return Features(
        frames.astype(np.float32), descriptors.astype(np.uint8), (1, 1), Describer(Sift())
    )


def album(count, size=60):
    """By id, unrelated pictures."""
    rng = np.random.default_rng(1)
    return {picture: features(rng.integers(0, WORDS, size), picture) for picture in range(count)}


def segment(pictures, scoring):
    terms = [terms_of(each, VOCABULARY, scoring) for each in pictures.values()]
    return build_segment(list(pictures), terms, [colour.NO_PALETTE] * len(terms), WORDS)


def index(pictures, scoring, synonyms=None):
    segments = [segment(pictures, scoring)]
    return Index(VOCABULARY, scoring, segments, np.array(list(pictures)), synonyms)

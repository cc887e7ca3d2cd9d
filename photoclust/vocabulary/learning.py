"""The values of the `vocabulary` setting."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from photoclust.vocabulary import flat
from photoclust.vocabulary.tree import Tree, learn_tree
from photoclust.vocabulary.words import Run, Vocabulary


@dataclass(frozen=True, slots=True)
class Method:
    learn: Callable[[np.ndarray, int, Run], Vocabulary]  # from a sample and a number of words
    stored_as: type[Vocabulary]
    max_words: int


VOCABULARIES = {
    # Every descriptor, learnt from or looked up, is compared with every word.
    "kmeans": Method(flat.learn_exact, flat.Flat, 4096),
    # These hold their whole sample as floats, and build the k-d trees again at each start.
    "akm": Method(flat.learn_approximate, flat.Approximate, 65_536),
    "rakm": Method(partial(flat.learn_approximate, robust=True), flat.Approximate, 65_536),
    "hkm": Method(learn_tree, Tree, sys.maxsize),
    # It starts with a component for each descriptor of the sample, several times this many.
    "agm": Method(flat.learn_mixture, flat.Approximate, 16_384),
}

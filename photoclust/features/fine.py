"""Features too small for a preview to show, which find a thing that is small in its photo."""

import numpy as np

from photoclust.features.keypoints import detect_finest
from photoclust.features.local import Describer, Features

# More pixels find no more with so few features. A 12 MP JPEG decodes straight to 1,008.
SIDE, SIDES = 1024, range(900, 1200)
LEAST_SIDE = 850  # a smaller photo holds little that its preview lacks
STEPS = 2  # blur levels, which end where the preview's begin
FEATURES = 1000  # as many as fit in 200 KB a photo, with all else


def side_for(longer: int) -> int:
    """The size to decode at: a half, quarter or eighth if one will do, which spares a resizing."""
    halvings = (-(-longer // 2**times) for times in range(4))
    return next((side for side in halvings if side in SIDES), SIDE)


def fine_features(grey: np.ndarray, describer: Describer) -> Features:
    return describer.features_at(detect_finest(grey, FEATURES, STEPS), FEATURES)

"""How far the subject has moved between two hand-held frames."""

import cv2
import numpy as np

# The height of the correlation peak, of 1. Unrelated pictures stay below this.
LEAST_AGREEMENT = 0.1
SMALLEST_SIDE = 16


def drift(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """From one grey picture to another, in parts of the width and height. 0 if it is unclear."""
    height, width = first.shape
    if min(first.shape) < SMALLEST_SIDE:
        return 0, 0
    second = cv2.resize(second, (width, height), interpolation=cv2.INTER_AREA)
    window = cv2.createHanningWindow((width, height), cv2.CV_32F)
    pictures = first.astype(np.float32), second.astype(np.float32)
    (across, down), agreement = cv2.phaseCorrelate(*pictures, window)
    return (across / width, down / height) if agreement >= LEAST_AGREEMENT else (0, 0)

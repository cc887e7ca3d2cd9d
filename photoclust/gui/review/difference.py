"""A heat map of where two aligned photos differ. Made on a worker."""

import cv2
import numpy as np
from PySide6.QtGui import QImage, QTransform

from photoclust.gui.images import to_image, to_pixels

BLUR = 1.2  # pixels; forgives noise and a slight misalignment
GAIN = 3
UNSHARED_BRIGHTNESS = 0.25


def difference_map(a: QImage, b: QImage, a_to_b: QTransform) -> QImage:
    """The size of `a`. A change of exposure or white balance does not count as a difference."""

    t = a_to_b
    matrix = np.array(
        [[t.m11(), t.m21(), t.m31()], [t.m12(), t.m22(), t.m32()], [t.m13(), t.m23(), t.m33()]]
    )
    ours, theirs, size = to_pixels(a), to_pixels(b), (a.width(), a.height())
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    cover = np.full(theirs.shape[:2], 255, np.uint8)
    shared = (cv2.warpPerspective(cover, matrix, size, flags=flags) == 255).astype(np.uint8)
    laid = cv2.warpPerspective(theirs, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    (mean, spread), (other_mean, other_spread) = (
        cv2.meanStdDev(pixels, mask=shared) for pixels in (ours, laid)
    )
    gain = (spread + 1) / (other_spread + 1)
    laid = cv2.transform(laid, np.hstack([np.diag(gain.ravel()), mean - gain * other_mean]))
    apart = cv2.absdiff(cv2.GaussianBlur(ours, (0, 0), BLUR), cv2.GaussianBlur(laid, (0, 0), BLUR))
    worst = cv2.convertScaleAbs(np.maximum.reduce(cv2.split(apart)), alpha=GAIN)
    heat = cv2.applyColorMap(worst, cv2.COLORMAP_INFERNO)[..., ::-1]
    faded = cv2.convertScaleAbs(cv2.cvtColor(ours, cv2.COLOR_RGB2GRAY), alpha=UNSHARED_BRIGHTNESS)
    return to_image(np.where(shared[..., None], heat, faded[..., None]))

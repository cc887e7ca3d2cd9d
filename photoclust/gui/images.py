"""Between arrays of pixels and Qt's images. Made for worker threads."""

import numpy as np
from PySide6.QtGui import QColorSpace, QImage

# Qt holds the interpreter while it converts, so it gets a few milliseconds' worth at a time.
STRIP_PIXELS = 250_000
SRGB = QColorSpace.NamedColorSpace.SRgb


def to_image(pixels: np.ndarray, profile: bytes | None = None) -> QImage:
    """RGB pixels in the colour space of an ICC `profile`, as an sRGB image that paints fast."""
    height, width = pixels.shape[:2]
    image = QImage(width, height, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    target = np.frombuffer(image.bits(), np.uint8).reshape(height, width * 4)
    space = QColorSpace.fromIccProfile(profile) if profile else QColorSpace()
    managed = space.isValid() and space.colorModel() == QColorSpace.ColorModel.Rgb
    transform = space.transformationToColorSpace(QColorSpace(SRGB)) if managed else None
    rows = max(1, STRIP_PIXELS // width)
    for top in range(0, height, rows):
        source = np.ascontiguousarray(pixels[top : top + rows])
        strip = QImage(source.data, width, len(source), width * 3, QImage.Format.Format_RGB888)
        strip = strip.convertToFormat(image.format())
        if transform:
            strip.applyColorTransform(transform)
        target[top : top + rows] = np.frombuffer(strip.constBits(), np.uint8).reshape(-1, width * 4)
    return image


def to_pixels(image: QImage) -> np.ndarray:
    """An image's sRGB pixels, with white behind what is transparent."""
    if image.colorSpace().isValid():
        image = image.convertedToColorSpace(QColorSpace(SRGB))
    image = image.convertToFormat(QImage.Format.Format_RGBA8888_Premultiplied)
    rgba = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rgba[..., :3] + (255 - rgba[..., 3:])

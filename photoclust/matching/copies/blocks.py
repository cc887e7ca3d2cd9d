"""Statistics over the 8 × 8 blocks in which JPEG codes a picture."""

import cv2
import numpy as np

SIDE = 8
_LUMA = np.array([[0.299, 0.587, 0.114]], np.float32)
_CHROMA = np.array([[-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]], np.float32)
_TO_PLANES = np.vstack([_LUMA, _CHROMA])
_COSINES = cv2.dct(np.eye(SIDE, dtype=np.float32), flags=cv2.DCT_ROWS)
_BASIS = np.kron(_COSINES, _COSINES)


def luma(pixels: np.ndarray) -> np.ndarray:
    """JPEG's Y as float32, from RGB or from grey."""
    floats = pixels.astype(np.float32)
    return floats if pixels.ndim == 2 else cv2.transform(floats, _LUMA)


def planes(pixels: np.ndarray) -> np.ndarray:
    """JPEG's Y, and its Cb and Cr around zero, as float32 3 × height × width in whole blocks."""
    channels = np.array(cv2.split(padded(pixels)), np.float32)
    return (_TO_PLANES @ channels.reshape(3, -1)).reshape(channels.shape)


def padded(plane: np.ndarray) -> np.ndarray:
    """Filled up to whole blocks by repeating the edge, as encoders do."""
    below, right = -plane.shape[0] % SIDE, -plane.shape[1] % SIDE
    if not below and not right:
        return plane
    return cv2.copyMakeBorder(plane, 0, below, 0, right, cv2.BORDER_REPLICATE)


def spectra(plane: np.ndarray) -> np.ndarray:
    """Each block's DCT as rows × columns × 64, in the order and scale of JPEG's tables."""
    plane = padded(plane)
    rows, columns = plane.shape[0] // SIDE, plane.shape[1] // SIDE
    blocks = plane.reshape(rows, SIDE, columns, SIDE).swapaxes(1, 2).reshape(-1, SIDE * SIDE)
    return (blocks @ _BASIS).reshape(rows, columns, -1)


def strength(coefficients: np.ndarray) -> np.ndarray:
    """The root mean square, in grey levels, of the pixels that these coefficients make."""
    return np.sqrt(np.einsum("...k,...k", coefficients, coefficients)) / SIDE


def means(values: np.ndarray, side: int = SIDE) -> np.ndarray:
    """Over the last two axes, which hold whole blocks."""
    *others, height, width = values.shape
    strips = values.reshape(*others, height // side, side, width).sum(axis=-2, dtype=np.float32)
    sums = strips.reshape(-1, side) @ np.full(side, 1 / side**2, np.float32)
    return sums.reshape(*others, height // side, width // side)


def nearby_maximum(values: np.ndarray) -> np.ndarray:
    return cv2.dilate(values, np.ones((3, 3), np.uint8))

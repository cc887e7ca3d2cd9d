"""Running the model: a picture becomes one token for the whole and one for each patch."""

import os
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

PATCH, WIDTH = 14, 384  # a patch's side in pixels, and a token's numbers
PATCHES = 192  # of a picture: 16 by 12
_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


class Tokens(NamedTuple):
    whole: np.ndarray  # (WIDTH,) float32: the class token
    patches: np.ndarray  # (rows, columns, WIDTH) float32


class Network:
    """Any thread may use it. Each call runs on the caller's thread alone."""

    def __init__(self, graph: bytes, positions: np.ndarray) -> None:
        # Unless told so before it loads, onnxruntime reports its use to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._table = positions
        self._positions = lru_cache(16)(self._positions_for)

    def tokens(self, rgb: np.ndarray, patches: int = PATCHES) -> Tokens:
        """Of uint8 pixels, stretched a little to fill at most that many patches."""
        rows, columns = grid_for(rgb.shape[1], rgb.shape[0], patches)
        skip = max(rgb.shape[0] // (4 * rows * PATCH), 1)  # averaging every pixel takes too long
        rgb = rgb[::skip, ::skip]
        how = cv2.INTER_AREA if rgb.shape[0] > rows * PATCH else cv2.INTER_CUBIC
        pixels = cv2.resize(rgb, (columns * PATCH, rows * PATCH), interpolation=how)
        cut = ((pixels - _MEAN) / _DEVIATION).reshape(rows, PATCH, columns, -1).swapaxes(1, 2)
        inputs = {
            "patches": cut.reshape(1, rows * columns, -1),
            "positions": self._positions(rows, columns),
        }
        found = self._session.run(None, inputs)[0][0]
        return Tokens(found[0], found[1:].reshape(rows, columns, WIDTH))

    def _positions_for(self, rows: int, columns: int) -> np.ndarray:
        planes = [
            cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_CUBIC)
            for plane in self._table.transpose(2, 0, 1)
        ]
        return np.stack(planes, axis=2).reshape(1, -1, WIDTH)


def grid_for(width: int, height: int, patches: int) -> tuple[int, int]:
    """Rows and columns."""
    shorter = max(round((patches * min(width, height) / max(width, height)) ** 0.5), 1)
    shorter = min(shorter, int(patches**0.5))
    return (shorter, patches // shorter) if width >= height else (patches // shorter, shorter)

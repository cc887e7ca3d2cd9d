"""ICC profiles for files that only name their colour space."""

import math
import struct
from collections.abc import Callable
from functools import cache

Primaries = tuple[tuple[float, float, float], ...]  # red, green and blue in XYZ, adapted to D50

SRGB = ((0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410))
DISPLAY_P3 = (
    (0.51512, 0.24120, -0.00105),
    (0.29198, 0.69225, 0.04189),
    (0.15710, 0.06657, 0.78407),
)
REC_2020 = ((0.67348, 0.27904, -0.00193), (0.16567, 0.67535, 0.02998), (0.12505, 0.04561, 0.79684))
ADOBE_RGB = ((0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457))

_D50 = (0.9642, 1.0, 0.8249)
_CURVE_POINTS = 256
_PAPER_WHITE_NITS = 203  # ITU-R BT.2408
_PAPER_WHITE_HLG = 0.265  # the scene light at a signal of 75%
_KNEE = 0.6  # HDR light above this share of paper white is compressed to fit


def profile_for_codes(primaries: int, transfer: int) -> bytes | None:
    """From the code points of ITU-T H.273, as HEIC and AVIF carry them. None for sRGB."""
    colours = {9: REC_2020, 11: DISPLAY_P3, 12: DISPLAY_P3}.get(primaries, SRGB)
    curve = {8: float, 16: _perceptual_quantiser, 18: _hybrid_log_gamma}.get(transfer, _srgb)
    return None if (colours, curve) == (SRGB, _srgb) else _profile(colours, curve)


def adobe_rgb() -> bytes:
    return _profile(ADOBE_RGB, _adobe_gamma)


def _srgb(signal: float) -> float:
    return signal / 12.92 if signal <= 0.04045 else ((signal + 0.055) / 1.055) ** 2.4


def _adobe_gamma(signal: float) -> float:
    return signal ** (563 / 256)


def _perceptual_quantiser(signal: float) -> float:
    root = signal ** (1 / 78.84375)
    nits = 10_000 * (max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
    return _compressed(nits / _PAPER_WHITE_NITS)


def _hybrid_log_gamma(signal: float) -> float:
    if signal <= 0.5:
        return _compressed(signal**2 / 3 / _PAPER_WHITE_HLG)
    light = (math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return _compressed(light / _PAPER_WHITE_HLG)


def _compressed(light: float) -> float:
    room = 1 - _KNEE
    return light if light <= _KNEE else _KNEE + room * math.tanh((light - _KNEE) / room)


@cache
def _profile(primaries: Primaries, curve: Callable[[float], float]) -> bytes:
    """A version 2 display profile: three primaries and one tone curve."""

    def fixed(xyz: tuple[float, float, float]) -> bytes:
        return struct.pack(">3i", *(round(value * 65536) for value in xyz))

    light = [round(65535 * curve(n / (_CURVE_POINTS - 1))) for n in range(_CURVE_POINTS)]
    tones = struct.pack(f">4s4xI{_CURVE_POINTS}H", b"curv", _CURVE_POINTS, *light)
    points = zip((b"wtpt", b"rXYZ", b"gXYZ", b"bXYZ"), (_D50, *primaries), strict=True)
    tags = {name: b"XYZ \0\0\0\0" + fixed(xyz) for name, xyz in points}
    tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), tones)
    table, offset = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4sII", name, offset, len(content))
        offset += len(content)
    header = struct.pack(
        ">I4xI12s12x4s28x12s48x", offset, 0x02100000, b"mntrRGB XYZ ", b"acsp", fixed(_D50)
    )
    return header + table + b"".join(tags.values())

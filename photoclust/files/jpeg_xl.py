"""What a JPEG XL header says and the Pillow plugin does not pass on (ISO/IEC 18181-1, annex D)."""

from dataclasses import dataclass

from photoclust.files.containers import boxes

_HEADER_BYTES = 64  # the fields read here end well before
# Width over height, by the header's code for it
_RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}
# A number's two leading bits choose among four (offset, bit count) codings.
_SIDE = ((1, 9), (1, 13), (1, 18), (1, 30))
_PREVIEW_EIGHTHS = ((16, 0), (32, 0), (1, 5), (33, 9))
_PREVIEW_SIDE = ((1, 6), (65, 8), (321, 10), (1345, 12))
_INTEGER_BITS = ((8, 0), (10, 0), (12, 0), (1, 6))
_FLOAT_BITS = 16  # or more
_LINEAR_SRGB = "RGB_D65_SRG_Rel_Lin".encode("utf-16-be")  # as libjxl describes that profile


@dataclass(frozen=True, slots=True)
class Header:
    size: tuple[int, int]  # before orientation
    bits: int = 8
    animated: bool = False


def read_header(data: bytes) -> Header:
    bits = _Bits(_codestream(data)[2:])
    size = _size(bits)
    if bits.read(1):  # all defaults
        return Header(size)
    if bits.read(1):  # extra fields
        bits.read(3)  # orientation
        if bits.read(1):  # intrinsic size
            _size(bits)
        if bits.read(1):  # preview
            coding = _PREVIEW_EIGHTHS if bits.read(1) else _PREVIEW_SIDE
            bits.number(coding)
            if not bits.read(3):
                bits.number(coding)
        if bits.read(1):
            return Header(size, animated=True)
    return Header(size, _FLOAT_BITS if bits.read(1) else bits.number(_INTEGER_BITS))


def may_be_clipped(decoded_profile: bytes | None) -> bool:
    """A lossy file with a profile that libjxl has no name for is decoded to linear sRGB, however
    wide its gamut was."""
    return _LINEAR_SRGB in (decoded_profile or b"")


def _codestream(data: bytes) -> bytes:
    if data.startswith(b"\xff\x0a"):
        return data[:_HEADER_BYTES]
    skip = {b"jxlc": 0, b"jxlp": 4}  # a partial box starts with its number
    return b"".join(
        content[skip[kind] :][:_HEADER_BYTES] for kind, content in boxes(data) if kind in skip
    )[:_HEADER_BYTES]


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def read(self, count: int) -> int:
        self._rest, value = divmod(self._rest, 1 << count)
        return value

    def number(self, codings: tuple[tuple[int, int], ...]) -> int:
        offset, count = codings[self.read(2)]
        return offset + self.read(count)


def _size(bits: _Bits) -> tuple[int, int]:
    small = bits.read(1)

    def side() -> int:
        return 8 * (1 + bits.read(5)) if small else bits.number(_SIDE)

    height = side()
    ratio = _RATIOS.get(bits.read(3))
    return height * ratio[0] // ratio[1] if ratio else side(), height

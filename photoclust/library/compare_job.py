"""In a worker process: comparing one picture with several others at full size."""

from dataclasses import replace

import numpy as np
from PIL import Image

from photoclust.errors import Unreadable
from photoclust.files import tones
from photoclust.files.content import digest_of, read_photo
from photoclust.files.decoding import decode
from photoclust.library.versions import Version
from photoclust.matching.findings import Pair, Verdict, pair_of
from photoclust.matching.resaving import Saved
from photoclust.matching.verdicts import compare


def compare_files(job: tuple[Version, ...]) -> dict[Pair, Verdict]:
    """The first file against each of the others."""
    first, *others = job
    pixels, profile = _load(first)
    verdicts = {}
    for other in others:
        ours, theirs = _in_one_space(pixels, profile, *_load(other))
        a, b = first.photo.picture, other.photo.picture
        verdicts[pair_of(a, b)] = compare(a, ours, b, theirs)
    return verdicts


def _load(version: Version) -> tuple[Saved, bytes | None]:
    data = read_photo(version.photo.path)
    if digest_of(data) != version.digest:
        raise Unreadable("The file has changed since it was read")
    found = decode(data, srgb=False)
    saved = Saved(found.pixels, found.format, found.jpeg, version.facts.lossless, found.orientation)
    return saved, found.profile


def _in_one_space(
    first: Saved, first_profile: bytes | None, second: Saved, second_profile: bytes | None
) -> tuple[Saved, Saved]:
    """Converting blurs the traces of compression, so it is done only if the profiles differ."""
    if first_profile == second_profile:
        return first, second
    return _in_srgb(first, first_profile), _in_srgb(second, second_profile)


def _in_srgb(saved: Saved, profile: bytes | None) -> Saved:
    if profile is None:
        return saved
    image, _ = tones.to_rgb(Image.fromarray(saved.pixels), profile, srgb=True)
    return replace(saved, pixels=np.asarray(image))

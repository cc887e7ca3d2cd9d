"""In a worker process: comparing one picture with several others at full size."""

from dataclasses import replace

import numpy as np
from PIL import Image

from photoclust.errors import Problem, Unreadable
from photoclust.files.content import digest_of, read_photo
from photoclust.files.decoding import decode
from photoclust.files.tones import to_rgb
from photoclust.library.duplicates.scanned_files import ScannedFile
from photoclust.matching.copies.comparison import compare, examine_edit
from photoclust.matching.copies.findings import Check, Comparison, PicturePair, pair_of
from photoclust.matching.copies.resaving import CodedPicture

Job = tuple[ScannedFile, ...]


def compare_files(check: Check, job: Job) -> dict[PicturePair, Comparison]:
    """The first file against each of the others."""

    judge = compare if check == Check.COPY else examine_edit
    first, *others = job
    kept, kept_profile = _load(first)
    comparisons = {}
    for other in others:
        ours, (theirs, profile) = kept, _load(other)
        # Converting blurs the traces of compression, so it is done only if the profiles differ.
        if profile != kept_profile:
            ours, theirs = _in_srgb(ours, kept_profile), _in_srgb(theirs, profile)
        a, b = first.photo.picture, other.photo.picture
        comparisons[pair_of(a, b)] = judge(a, ours, b, theirs)
    return comparisons


def _load(file: ScannedFile) -> tuple[CodedPicture, bytes | None]:

    data = read_photo(file.photo.path)
    if digest_of(data) != file.digest:
        raise Unreadable(Problem.CHANGED)
    found = decode(data, srgb=False)
    saved = CodedPicture(
        found.pixels, found.format, found.jpeg, file.facts.lossless, found.orientation
    )
    return saved, found.profile


def _in_srgb(saved: CodedPicture, profile: bytes | None) -> CodedPicture:

    image, _ = to_rgb(Image.fromarray(saved.pixels), profile, srgb=True)
    return replace(saved, pixels=np.asarray(image))

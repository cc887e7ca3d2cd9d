"""In a worker process: comparing one picture with several others at full size.

The parent imports this to name the function, so the heavy imports wait until it runs.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from photoclust.errors import Unreadable
from photoclust.files.content import digest_of, read_photo
from photoclust.library.versions import Version
from photoclust.matching.findings import Pair, Question, Verdict, pair_of

if TYPE_CHECKING:
    from photoclust.matching.resaving import Saved

Job = tuple[Version, ...]


def compare_files(question: Question, job: Job) -> dict[Pair, Verdict]:
    """The first file against each of the others."""
    from photoclust.matching.verdicts import compare, examine_edit

    judge = compare if question == Question.COPY else examine_edit
    first, *others = job
    kept, kept_profile = _load(first)
    verdicts = {}
    for other in others:
        ours, (theirs, profile) = kept, _load(other)
        # Converting blurs the traces of compression, so it is done only if the profiles differ.
        if profile != kept_profile:
            ours, theirs = _in_srgb(ours, kept_profile), _in_srgb(theirs, profile)
        a, b = first.photo.picture, other.photo.picture
        verdicts[pair_of(a, b)] = judge(a, ours, b, theirs)
    return verdicts


def _load(version: Version) -> tuple["Saved", bytes | None]:
    from photoclust.files.decoding import decode
    from photoclust.matching.resaving import Saved

    data = read_photo(version.photo.path)
    if digest_of(data) != version.digest:
        raise Unreadable("The file has changed since it was read")
    found = decode(data, srgb=False)
    saved = Saved(found.pixels, found.format, found.jpeg, version.facts.lossless, found.orientation)
    return saved, found.profile


def _in_srgb(saved: "Saved", profile: bytes | None) -> "Saved":
    import numpy as np
    from PIL import Image

    from photoclust.files.tones import to_rgb

    image, _ = to_rgb(Image.fromarray(saved.pixels), profile, srgb=True)
    return replace(saved, pixels=np.asarray(image))

"""In a worker process: comparing one picture with several others."""

from functools import cache

from photoclust.errors import Problem, Unreadable
from photoclust.files.content import digest_of, read_photo
from photoclust.files.decoding import decode
from photoclust.library.duplicates.scanned_files import ScannedFile
from photoclust.matching.copies.comparison import compare, examine_edit, prove_reduced
from photoclust.matching.copies.findings import Check, Comparison, PicturePair, pair_of
from photoclust.matching.copies.pictures import CodedPicture

Job = tuple[ScannedFile, ...]
FINER = 1.25  # a reduced original still shows what a copy can, if it is so much larger than that


def compare_files(check: Check, job: Job) -> dict[PicturePair, Comparison]:
    """The first file against each of the others."""
    judge = compare if check == Check.COPY else examine_edit
    first, *others = job
    a, data, found = first.photo.picture, _read(first), {}
    longest = _reduced_side(job) if check == Check.COPY else None
    reduced = _decoded(first, data, longest) if longest else None
    whole = cache(lambda: _decoded(first, data))
    for other in others:
        b, picture = other.photo.picture, _decoded(other, _read(other))
        proof = prove_reduced(a, reduced, picture) if reduced else None
        found[pair_of(a, b)] = proof or judge(a, whole(), b, picture)
    return found


def _reduced_side(job: Job) -> int | None:
    """The smallest scale of a JPEG's decoder that serves for all the others, if they are JPEGs."""
    own, *others = (max(file.photo.width, file.photo.height) for file in job)
    if any(file.facts.format != "JPEG" for file in job):
        return None
    return next((own // by for by in (8, 4, 2) if own / by >= FINER * max(others)), None)


def _read(file: ScannedFile) -> bytes:
    data = read_photo(file.photo.path)
    if digest_of(data) != file.digest:
        raise Unreadable(Problem.CHANGED)
    return data


def _decoded(file: ScannedFile, data: bytes, longest: int | None = None) -> CodedPicture:
    return CodedPicture.of(decode(data, longest, srgb=False), lossless=file.facts.lossless)

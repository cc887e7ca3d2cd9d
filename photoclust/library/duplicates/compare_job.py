"""In a worker process: comparing one picture with several others at full size."""

from photoclust.errors import Problem, Unreadable
from photoclust.files.content import digest_of, read_photo
from photoclust.files.decoding import decode
from photoclust.library.duplicates.scanned_files import ScannedFile
from photoclust.matching.copies.comparison import compare, examine_edit
from photoclust.matching.copies.findings import Check, Comparison, PicturePair, pair_of
from photoclust.matching.copies.pictures import CodedPicture

Job = tuple[ScannedFile, ...]


def compare_files(check: Check, job: Job) -> dict[PicturePair, Comparison]:
    """The first file against each of the others."""
    judge = compare if check == Check.COPY else examine_edit
    first, *others = job
    a, kept = first.photo.picture, _load(first)
    return {
        pair_of(a, other.photo.picture): judge(a, kept, other.photo.picture, _load(other))
        for other in others
    }


def _load(file: ScannedFile) -> CodedPicture:
    data = read_photo(file.photo.path)
    if digest_of(data) != file.digest:
        raise Unreadable(Problem.CHANGED)
    return CodedPicture.of(decode(data, srgb=False), lossless=file.facts.lossless)

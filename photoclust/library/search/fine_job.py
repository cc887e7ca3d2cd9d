"""In a worker process: the fine features of one original."""

from typing import NamedTuple

from photoclust.errors import Problem
from photoclust.features import fine
from photoclust.features.local import Describer, Features
from photoclust.files.content import Inaccessible, digest_of, read_photo
from photoclust.files.decoding import decode_grey
from photoclust.model import Photo
from photoclust.runtime.priority import yield_to_others


class Job(NamedTuple):
    photo: Photo
    digest: bytes


def describe_finely(describer: Describer, job: Job) -> Features:
    yield_to_others()
    data = read_photo(job.photo.path)
    if digest_of(data) != job.digest:
        raise Inaccessible(Problem.CHANGED)
    side = fine.side_for(max(job.photo.width, job.photo.height))
    return fine.fine_features(decode_grey(data, side), describer)

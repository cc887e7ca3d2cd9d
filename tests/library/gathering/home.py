"""Scattered folders, their library and a tidy folder, in names relative to one place."""

import io
import os
from functools import cache

from tests import samples

THEN = 1_400_000_000  # May 2014


@cache
def shot(seed, taken="2019:07:14 12:00:00", *, scale=1, caption=None):
    exif = samples.camera_exif(taken) if taken else None
    if caption:
        exif[270] = caption
    picture, data = samples.painting(seed), io.BytesIO()
    picture = samples.scaled(picture, scale) if scale != 1 else picture
    picture.save(data, "JPEG", quality=95, subsampling=0, **({"exif": exif} if exif else {}))
    return data.getvalue()


def smaller(seed):
    """As a messenger passes it on."""
    return shot(seed, None, scale=0.5)


class Home:
    def __init__(self, top, library):
        self.top, self.library, self.gathering = top.resolve(), library, library.gathering

    def put(self, files):
        for name, data in files.items():
            (path := self.top / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (THEN, THEN))

    def scan(self, files):
        """Each top folder joins the library."""
        self.put(files)
        self.library.scan({self.top / name.split("/")[0] for name in files}, quick=True)

    def name(self, path):
        return os.path.relpath(path, self.top).replace(os.sep, "/")

    def files(self, folder=""):
        paths = (path for path in (self.top / folder).rglob("*") if path.is_file())
        return {p.relative_to(self.top / folder).as_posix(): p.read_bytes() for p in paths}

    def ids(self):
        return {self.name(item.path): item.id for item in self.library.items()}

    def plan(self, *sources, into="tidy", **options):
        return self.gathering.plan(self.top / into, [self.top / s for s in sources], **options)

    def gather(self, *sources, **options):
        return self.gathering.apply(self.plan(*sources, **options))

    def targets(self, plan):
        return {self.name(step.path): self.name(step.to) for step in plan.steps}

    def whys(self, outcome):
        return {self.name(left.path): left.why.name for left in outcome.left}

    def reasons(self, outcome):
        return {self.name(left.path): left.reason for left in outcome.left}

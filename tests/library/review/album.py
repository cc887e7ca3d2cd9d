"""A library whose photos go by short names."""

from pathlib import Path

from photoclust.library.scenes.regrouping import regroup_scenes
from photoclust.matching.relations import Link
from photoclust.model import Relation
from photoclust.store import links

SCENES = ["a1 a2 a3 copy", "b1 b2", "c1 c2"]


def stems(*photos):
    return " ".join(sorted(Path(photo.path).stem for photo in photos))


class Album:
    def __init__(self, library, folder):
        self.library, self.review, self.folder = library, library.review, folder

    def __getitem__(self, name):
        return next(photo for photo in self.library.photos() if stems(photo) == name)

    def photos(self, names):
        return [self[name] for name in names.split()]

    def decide(self, names, same, **options):
        return self.review.decide(*self.photos(names), same, **options)

    def groups(self, kind="scenes"):
        return sorted(stems(*(m.photo for m in g.members)) for g in self.library.groups(kind))

    def group_of(self, name, kind="scenes"):
        photo = self[name]
        return next(g for g in self.library.groups(kind) if photo in [m.photo for m in g.members])

    def names(self):
        groups = self.library.groups("scenes")
        return {g.name: stems(*(m.photo for m in g.members)) for g in groups if g.name}

    def verdicts(self):
        return {stems(a, b): same for a, b, same in self.review.verdicts()}

    def suggested(self):
        return [stems(pair.a, pair.b) for pair in self.review.suggestions().first]

    def plant(self, scores):
        """Make these the only doubtful links, as if matching had found them."""
        store, planted = self.library._store, []
        for names, score in scores.items():
            a, b = sorted(photo.picture for photo in self.photos(names))
            planted.append(Link(a, b, Relation.SCENE, score, 5))
        with store.writing() as db:
            db.execute("DELETE FROM links WHERE score < 0.999")
        links.save(store, [], planted)
        regroup_scenes(store)

import pytest

from tests.library.cleanup import conftest as cleanup
from tests.library.cleanup.conftest import shared_workers  # noqa: F401


class Tree(cleanup.Album):
    def paths(self, *names):
        return [self.folder / name for name in names]

    def names(self):
        return {photo.id: self.name(photo.path) for photo in self.library.photos()}

    def albums(self):
        names = self.names()
        return {a.name: sorted(names[file] for file in a.files) for a in self.library.albums.all()}

    def flags(self):
        names = self.names()
        return {names[file]: flag for file, flag in self.library.flags.all().items()}


@pytest.fixture
def tree(folder, library):
    return Tree(folder.resolve(), library)

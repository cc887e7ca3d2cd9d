"""What photos are called and said to show, beyond their files' names."""

from collections.abc import Callable, Iterator

from photoclust.library.finding.word_index import Label
from photoclust.library.review.names import named_groups
from photoclust.model import Group, GroupKind
from photoclust.store import albums, captions
from photoclust.store.database import Store

GroupReader = Callable[[GroupKind], list[Group]]


def labels(store: Store, read_groups: GroupReader) -> Iterator[Label]:
    """`read_groups` gives them without the user's names."""
    for file, text in captions.texts(store):
        yield text, (file,)
    for album in albums.current(store):
        yield album.name, album.files
    places = read_groups("places")
    named = named_groups(store, lambda kind: places if kind == "places" else read_groups(kind))
    # A place that the user has named is still found by its town.
    for group in *places, *(group for _, group in named):
        yield group.name, (member.photo.id for member in group.members)

"""Which photos the inspector and the Photo menu are about."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from photoclust.model import Member, Photo


class Selection(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.set(None)

    def set(
        self,
        photo: Photo | None,
        member: Member | None = None,
        photos: Callable[[], list[Photo]] | None = None,
        files: Callable[[], list[int]] | None = None,
    ) -> None:
        """`photo` is the current one. `photos` lists all, on demand since there may be many.

        `files` lists their ids, if it can do that without visiting each photo.
        """
        if photo and photo.is_waiting:
            photo = None
        self.photo, self.member = photo, member
        self.photos = photos or (lambda: [photo] if photo else [])
        self.files = files or (lambda: [each.id for each in self.photos()])
        self.changed.emit()

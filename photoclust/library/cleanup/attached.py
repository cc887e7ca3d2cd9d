"""What a file has besides its picture, inside it or beside it, and would take with it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from photoclust.files.accounts import Account
from photoclust.files.companions import Companion, Companions, Kind, same_content
from photoclust.files.facts import Extra, Facts
from photoclust.files.moments import Dated, Moment, Source
from photoclust.files.statements import PROPERTIES, Said, read_marks
from photoclust.files.video_boxes import LISTED_IN_FULL
from photoclust.library.duplicates.scanned_files import ScannedFile
from photoclust.logs import log
from photoclust.model import Photo
from photoclust.store import catalog, dates
from photoclust.store.database import Store

MOST_CARRIED_DATES = 3  # as many as XMP has places for
# Pixels are compared as opaque 8-bit RGB.
_UNSEEN = frozenset({Extra.TRANSPARENCY, Extra.BITS, Extra.CMYK})
_SIDECARS = (Kind.XMP, Kind.JSON)


class Beside(NamedTuple):
    """Something outside a file that speaks of it."""

    subject: str  # the start of a sentence on it
    said: Said
    sidecar: Companion | None = None


class Loss(NamedTuple):
    reasons: list[str]  # sentences
    lost: Account  # what is said, as against whole files
    carriable: bool  # an XMP sidecar beside the keeper could take all of it


def unseen(file: ScannedFile, keeper: ScannedFile) -> str | None:
    """For two files whose bytes differ."""
    extras = file.facts.extras & keeper.facts.extras & _UNSEEN
    if extras and file.photo.picture != keeper.photo.picture:
        return f"It holds what the comparison cannot check: {', '.join(sorted(extras))}."
    if file.photo.kind == "video" and file.photo.format not in LISTED_IN_FULL:
        return f"Its {file.photo.format} container may hold more than photoclust can read."
    return None


class Attached:
    """Lists each folder once, so it suits one plan or one clean-up."""

    def __init__(self, store: Store, companions: Companions) -> None:
        from photoclust.files.notes import Notes

        self._store, self._companions, self._notes = store, companions, Notes()
        self._carrying = False
        self._facts: dict[int, Facts] = {}
        self._corrections: dict[int, str] | None = None

    def expect(self, files: Iterable[ScannedFile]) -> None:
        """For a plan, which is a picture of one moment: the catalog is then not asked file by file.

        Never before a move, since the user may correct a date at any time.
        """
        self._facts = {file.photo.id: file.facts for file in files}
        self._corrections = dates.given_by_user(self._store)

    def lost(self, photo: Photo, keeper: Photo, *, thorough: bool = False) -> str | None:
        """In sentences. It can change while both files stay as they are, so ask before a move.

        Only `thorough` reads videos.
        """
        loss = self.loss(photo, keeper, thorough=thorough)
        return None if self._carrying and loss.carriable else " ".join(loss.reasons) or None

    @contextmanager
    def as_if_carried(self, carrying: bool = True) -> Iterator[None]:
        """Meanwhile, what can be carried does not count as lost."""
        self._carrying = carrying
        try:
            yield
        finally:
            self._carrying = False

    def loss(self, photo: Photo, keeper: Photo, *, thorough: bool = False) -> Loss:
        files = list(self._lost_files(photo, keeper, thorough))
        facts = self._facts
        if photo.id not in facts or keeper.id not in facts:
            facts = catalog.facts_of(self._store, [photo, keeper])
        inside = facts[photo.id].account if photo.id in facts else Account()
        kept = facts[keeper.id].account if keeper.id in facts else Account()
        ours = self.beside(photo)
        if not ours and not any(inside.beyond(kept)):
            return Loss(files, Account(), False)
        # A link may lead to the very sidecar that would go.
        theirs = [
            each
            for each in self.beside(keeper)
            if not (each.sidecar and os.path.islink(each.sidecar.path))
            or photo.path in each.sidecar.owners
        ]
        # Attributes and notes are easily left behind, so they stand in only for their like.
        lasting = Account.joined([*(Account.of(t.said) for t in theirs if t.sidecar), kept])
        whole = Account.joined([lasting, *(Account.of(t.said) for t in theirs if not t.sidecar)])
        lost = inside.beyond(lasting)
        reasons = [_sentence("It holds", lost)] if any(lost) else []
        said = [inside]
        for each in ours:
            said.append(Account.of(_unrepeated(each.said, inside)))
            if any(more := said[-1].beyond(lasting if each.sidecar else whole).beyond(lost)):
                reasons.append(_sentence(each.subject, more))
                lost = Account.joined([lost, more])
        carriable = any(lost) and not files and _fits(lost, Account.joined(said), whole)
        return Loss(reasons + files, lost, carriable and self.sidecar_for(keeper) is not None)

    def beside(self, photo: Photo) -> list[Beside]:
        """Read anew each time, since carrying changes sidecars."""
        from photoclust.files.attributes import read_attributes

        found = [
            Beside(f"Its {sidecar.kind} holds", _read(sidecar.path), sidecar)
            for sidecar in self._sidecars(photo)
        ]
        found += (
            Beside(f"Its entry in {at} holds", said) for at, said in self._notes.of(photo.path)
        )
        found.append(Beside("Its file attributes hold", read_attributes(photo.path)))
        corrections = self._corrections
        if corrections is None:
            corrections = dates.given_by_user(self._store, [photo.id])
        if date := corrections.get(photo.id):
            said = Said(dates=[Dated(Source.USER, Moment(date))])
            found.append(Beside("Your correction of its date holds", said))
        return [each for each in found if _says_anything(each.said)]

    def sidecar_for(self, keeper: Photo) -> str | None:
        """Where to write for it: the XMP sidecar that is its alone, or else a new one."""
        names = keeper.path + ".xmp", os.path.splitext(keeper.path)[0] + ".xmp"
        own = {c.path.lower(): c.path for c in self._sidecars(keeper) if c.owners == (keeper.path,)}
        path = next((own[name.lower()] for name in names if name.lower() in own), names[0])
        if not os.path.lexists(path):
            return path if os.access(os.path.dirname(path), os.W_OK) else None
        usable = os.path.isfile(path) and not os.path.islink(path) and os.access(path, os.W_OK)
        return path if usable and Extra.UNREAD not in Account.of(_read(path)).extras else None

    def _sidecars(self, photo: Photo) -> list[Companion]:
        found = [each for each in self._companions.of(photo.path) if each.kind in _SIDECARS]
        new = photo.path + ".xmp"  # since the folder was listed
        if all(each.path.lower() != new.lower() for each in found) and os.path.isfile(new):
            found.append(Companion(new, Kind.XMP, 0, (photo.path,)))
        return found

    def _lost_files(self, photo: Photo, keeper: Photo, thorough: bool) -> Iterator[str]:
        for own in self._companions.of(photo.path):
            if own.kind in _SIDECARS or own.path == keeper.path:
                continue
            theirs = self._companions.of(keeper.path)
            if any(same_content(own, other, thorough=thorough) for other in theirs):
                continue
            if own.kind == Kind.NAMESAKE:
                name = os.path.basename(own.path)
                yield f"It belongs with {name}, and the best file has no such file beside it."
            elif any(other.kind == own.kind for other in theirs):
                yield f"Its {own.kind} differs from the best file's."
            else:
                yield f"The best file lacks its {own.kind}."


def _says_anything(said: Said) -> bool:
    return bool(said.statements or said.dates or said.positions)


def _sentence(subject: str, lost: Account) -> str:
    return f"{subject} what the best file lacks: {', '.join(sorted(lost.extras, key=str.lower))}."


def _read(path: str) -> Said:
    from photoclust.files.sidecars import read_sidecar

    try:
        return read_sidecar(path)
    except FileNotFoundError:
        log.info("The sidecar %s is gone", path)
        return Said()
    except OSError as error:
        log.info("The sidecar %s cannot be read: %s", path, error)
        unread = Said()
        unread.add(Extra.UNREAD, "sidecar", os.fsencode(path))
        return unread


def _unrepeated(said: Said, inside: Account) -> Said:
    """Without the camera's settings, which programs copy to a sidecar in their own rounding."""
    if Extra.CAMERA not in inside.extras:
        return said
    statements = [
        each for each in said.statements if each.extra != Extra.CAMERA or "Lens" in each.property
    ]
    return Said(statements, said.dates, said.positions)


def _fits(lost: Account, ours: Account, theirs: Account) -> bool:
    """All of it has a place in XMP, where it would contradict nothing that the keeper says."""
    taken = {(mark.extra, mark.property) for mark in read_marks(theirs.marks)}
    for extra, name, _ in read_marks(lost.marks):
        if not name:
            return False
        if PROPERTIES[name].form not in ("Bag", "Seq"):
            if (extra, name) in taken or (extra == Extra.CAPTION and (extra, "") in taken):
                return False
            taken.add((extra, name))
    if lost.positions and len(lost.positions + theirs.positions) > 1:
        return False
    contradicted = theirs.beyond(ours).dates or any(
        d.source == Source.SIDECAR for d in theirs.dates
    )
    return not lost.dates or (len(ours.dates) <= MOST_CARRIED_DATES and not contradicted)

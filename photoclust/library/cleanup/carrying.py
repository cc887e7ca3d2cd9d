"""Carrying what only the lesser file says into an XMP sidecar beside its keeper, and back."""

import os
from dataclasses import replace
from pathlib import Path

from photoclust.errors import PhotoclustError
from photoclust.files import xmp_writing
from photoclust.files.accounts import Account
from photoclust.files.content import read_photo
from photoclust.files.moments import Source
from photoclust.files.statements import PROPERTIES, Said, read_marks
from photoclust.files.xmp import read_fields
from photoclust.library.cleanup.attached import Attached
from photoclust.library.cleanup.plans import Plan, Removal
from photoclust.library.cleanup.rules import Rules
from photoclust.library.duplicates.scanned_files import scanned_files
from photoclust.library.duplicates.video_jobs import video_statements
from photoclust.logs import tolerating
from photoclust.runtime.workers import in_a_worker
from photoclust.store import carries
from photoclust.store.carries import Carry
from photoclust.store.database import Store

_FURTHER_DATES = ("exif:DateTimeDigitized", "xmp:CreateDate")


class NotCarried(PhotoclustError):
    """The message says why."""


def with_offers(store: Store, plan: Plan, rules: Rules) -> Plan:
    """`Removal.carried` is filled in wherever carrying would remove every objection."""

    def offered(removal: Removal) -> Removal:
        photo, keeper = removal.photo, removal.keeper
        if not removal.risky or removal.barred or rules.companions.twins(photo.path):
            return removal
        loss = rules.attached.loss(photo, keeper)
        if not (loss.carriable and removal.reason == " ".join(loss.reasons)):
            return removal
        files = scanned_files(store, {photo.picture, keeper.picture}).values()
        known = {file.photo.id: file for own in files for file in own}
        with rules.attached.as_if_carried():
            if rules.objection(known[photo.id], known[keeper.id]):
                return removal
        return removal._replace(carried=tuple(sorted(loss.lost.extras, key=str.lower)))

    return replace(
        plan,
        removals=tuple(map(offered, plan.removals)),
        held_back=tuple(map(offered, plan.held_back)),
    )


def carry(store: Store, cleanup: int, removal: Removal, attached: Attached) -> None:
    """Afterwards nothing is lost with the file. If it does not move after all, `settle`."""
    from photoclust.files.reading import read_said

    photo, keeper = removal.photo, removal.keeper
    loss = attached.loss(photo, keeper, thorough=True)
    if not loss.reasons:  # another copy has brought it
        return
    if not loss.carriable or (path := attached.sidecar_for(keeper)) is None:
        raise NotCarried(" ".join(loss.reasons))
    try:
        if photo.kind == "video":
            inside = in_a_worker(video_statements, photo.path)
        else:
            inside = read_said(read_photo(photo.path))
        accounts = [inside, *(b.said for b in attached.beside(photo))]
        values, before = _values(loss.lost, accounts), _content(path)
        after = xmp_writing.amended(before, values)
        if any(_account(before).beyond(_account(after))):
            raise ValueError("it would lose something")
        carries.add(store, Carry(0, cleanup, photo.id, path, before, after, values))
        xmp_writing.write_sidecar(path, after)
    except (OSError, ValueError, PhotoclustError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise NotCarried(f"The best file's sidecar could not be written: {cause}.") from None
    if reason := attached.lost(photo, keeper):
        raise NotCarried(reason)


def settle(store: Store) -> None:
    """Take back what was carried for files that never moved, or are back. Needs the write lock."""
    for entry in carries.needless(store):
        if os.path.isdir(os.path.dirname(entry.sidecar)):  # or its drive is away
            with tolerating(f"Restoring {entry.sidecar}", OSError, PhotoclustError):
                with tolerating(f"Reading {entry.sidecar}", ValueError):
                    _take_back(entry)
                carries.drop(store, entry)


def _take_back(entry: Carry) -> None:
    """Whatever was written to the sidecar since then stays."""
    path = entry.sidecar
    xmp_writing.discard_unfinished(path)
    now = _content(path)
    if now is None or now == entry.before or os.path.islink(path):
        return
    restored = entry.before if now == entry.after else xmp_writing.without(now, entry.values)
    if restored is None or (restored != entry.before and not read_fields(restored)):
        os.remove(path)
    else:
        xmp_writing.write_sidecar(path, restored)


def _values(lost: Account, accounts: list[Said]) -> dict[str, str | list[str]]:
    texts = {(s.property, s.digest): s.text for said in accounts for s in said.statements}
    wanted = {(mark.property, mark.digest) for mark in read_marks(lost.marks)}
    values: dict[str, str | list[str]] = {}
    for (name, digest), text in texts.items():
        if (name, digest) not in wanted:
            continue
        if PROPERTIES[name].form in ("Bag", "Seq"):
            values[name] = [*values.get(name, []), text]
        elif name == "exif:GPSAltitude":
            values |= {name: text.lstrip("-"), f"{name}Ref": str(int(text.startswith("-")))}
        else:
            values[name] = text
    if lost.positions:
        values |= xmp_writing.position_values(lost.positions[0])
    if lost.dates:
        # A sidecar's date outranks the keeper's own, so it is the one that the lesser file showed.
        dates = Account.joined(map(Account.of, accounts)).dates
        shown = min(dates, key=lambda date: list(Source).index(date.source))
        values |= xmp_writing.date_values(shown.moment)
        others = (str(date.moment.local()) for date in lost.dates if date != shown)
        values |= dict(zip(_FURTHER_DATES, others, strict=False))
    return values


def _content(path: str) -> bytes | None:
    return Path(path).read_bytes() if os.path.lexists(path) else None


def _account(sidecar: bytes | None) -> Account:
    from photoclust.files.sidecars import read_xmp_sidecar

    return Account.of(read_xmp_sidecar(sidecar)) if sidecar else Account()

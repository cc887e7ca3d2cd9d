"""Reading new and changed files in worker processes, and storing them batch by batch."""

import os
import threading
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

from photoclust.errors import Cancelled, PhotoclustError, Unreadable
from photoclust.files.content import Heavy, Inaccessible, NotAPhoto, disk_order, is_fingerprint
from photoclust.files.facts import Reading
from photoclust.files.walking import PHOTO_SUFFIXES, VIDEO_SUFFIXES, Stamp, suffix
from photoclust.library.inventory.read_job import NeedsDigest, read_file
from photoclust.library.inventory.survey import Survey, Unread, row_for, settled_mark
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Crashed, Killed, Workers
from photoclust.store.catalog_updates import CatalogUpdate, FileRow, OtherFile, save, video_digests
from photoclust.store.database import Store

BATCH_SECONDS = 0.5  # how soon a photo appears, and the most work that a kill loses


class Intake:
    """One pass over a survey's unread files. Each content is decoded once, however many have it."""

    def __init__(
        self, store: Store, survey: Survey, rows: list[FileRow], cached: dict[bytes, int]
    ) -> None:
        self._videos = video_digests(store)  # they are left out of the counts
        self._video_files = {row.id for row in rows if row.digest in self._videos}
        self.added, self.changed = len(survey.returned - self._video_files), 0
        self.videos_added = len(survey.returned & self._video_files)
        self._vanished = set(survey.vanished)
        self._store, self._batch = store, CatalogUpdate()
        in_order = sorted(
            survey.unread, key=lambda own: disk_order(own.entry.path, own.entry.inode)
        )
        self._unread = {unread.entry.path: unread for unread in in_order}
        self._unclaimed: dict[bytes, list[FileRow]] = {}
        for row in reversed(survey.unclaimed):
            self._unclaimed.setdefault(row.digest, []).append(row)
        # The id that a content had comes first: another decoder might hash other pixels.
        self._earlier = {row.digest: row.picture for row in rows} if survey.unread else {}
        # By digest. A fingerprint can outlast a change, so it never spares a reading.
        self._outcomes: dict[bytes, int | Unreadable] = {
            digest: picture for digest, picture in cached.items() if not is_fingerprint(digest)
        }
        latest = {row.id: row for row in (*rows, *survey.changes.files)} if survey.unread else {}
        self._holders = {  # the one path that may have each fingerprint
            row.digest: row.path
            for row in latest.values()
            if row.state != "missing" and is_fingerprint(row.digest)
        }
        self._lost_sizes = {row.size for row in survey.unclaimed if not is_fingerprint(row.digest)}
        self._waiting: dict[bytes, list[Unread]] = {}  # for a twin that is being decoded
        self._lock = threading.Lock()
        self._digests: dict[bytes, bytes] = {}  # by path
        self._decoders: dict[bytes, bytes] = {}  # the path that is decoded for each digest

    @property
    def missing(self) -> int:
        return len(self._vanished - self._video_files)

    def run(self, workers: Workers, task: Task) -> None:
        task.begin(Activity.READING, len(self._unread))
        try:
            deferred = self._read(list(self._unread), workers, task, alone=False)
            self._save(task)
            self._read(deferred, workers, task, alone=True)
        except (Cancelled, KeyboardInterrupt):
            self._save(task)
            raise
        self._save(task)

    def _read(
        self, paths: list[bytes], workers: Workers, task: Task, *, alone: bool
    ) -> list[bytes]:
        """Returns the files to read alone: heavy ones, and those that a worker died on.

        The cause may have been the others' memory, or a computer that went to sleep.
        """
        deferred, saved = [], time.monotonic()
        job = partial(read_file, alone=alone)
        outcomes = workers.map(job, paths, task, answer=self._answer, serial=alone)
        with closing(outcomes):
            for path, outcome in outcomes:
                if isinstance(outcome, Heavy | Crashed) and not alone:
                    self._digests.pop(path, None)
                    deferred.append(path)
                    continue
                self._take(self._unread[path], outcome)
                if time.monotonic() - saved >= BATCH_SECONDS:
                    self._save(task)
                    saved = time.monotonic()
                task.advance()
        return deferred

    def _answer(self, path: bytes, question: bytes | NeedsDigest) -> bool:
        with self._lock:
            if isinstance(question, NeedsDigest):
                return self._needs_digest(self._unread[path], question.fingerprint)
            return self._should_decode(path, question)

    def _needs_digest(self, unread: Unread, fingerprint: bytes) -> bool:
        """No two files share a fingerprint, and a file that had a digest is known again by it."""
        entry, row = unread.entry, unread.resident or unread.likely
        had_digest = row and row.size == entry.stamp.size and not is_fingerprint(row.digest)
        if had_digest or (not row and entry.stamp.size in self._lost_sizes):
            return True
        return self._holders.setdefault(fingerprint, entry.path) != entry.path

    def _should_decode(self, path: bytes, digest: bytes) -> bool:
        self._digests[path] = digest
        return digest not in self._outcomes and self._decoders.setdefault(digest, path) == path

    def _take(
        self, unread: Unread, outcome: tuple[Stamp, Reading | None] | PhotoclustError
    ) -> None:
        path = unread.entry.path
        digest = self._digests.pop(path, None)
        if isinstance(outcome, PhotoclustError):
            assert isinstance(outcome, Unreadable)
            if digest is None or self._decoders.get(digest) != path:
                # It never came to decoding, so a hang was the disk's doing.
                stalled = isinstance(outcome, Crashed)
                self._refuse(unread, Inaccessible(*outcome.args) if stalled else outcome)
                return
            self._outcomes[digest] = outcome
        else:
            assert digest is not None
            stamp, reading = outcome
            unread = replace(unread, entry=unread.entry._replace(stamp=stamp))
            if reading:
                picture = self._earlier_picture(unread, digest) or reading.picture
                self._batch.readings[digest] = replace(reading, picture=picture)
                self._outcomes[digest] = picture
                if reading.footage:
                    self._videos.add(digest)
        self._waiting.setdefault(digest, []).append(unread)
        if (settled := self._outcomes.get(digest)) is not None:
            for twin in self._waiting.pop(digest):
                if isinstance(settled, Unreadable):
                    self._refuse(twin, settled)
                else:
                    self._accept(twin, digest, settled)

    def _earlier_picture(self, unread: Unread, digest: bytes) -> int | None:
        if not is_fingerprint(digest):
            return self._earlier.get(digest)
        row = self._row_of(unread, digest)
        return row.picture if row and row.digest == digest else None

    def _row_of(self, unread: Unread, digest: bytes) -> FileRow | None:
        if unread.resident or (unread.likely and unread.likely.digest == digest):
            return unread.resident or unread.likely
        return next(reversed(self._unclaimed.get(digest, [])), None)

    def _accept(self, unread: Unread, digest: bytes, picture: int) -> None:
        row = self._row_of(unread, digest)
        if row and row not in (unread.resident, unread.likely):
            self._unclaimed[digest].pop()
        is_photo = digest not in self._videos
        if row is None or row.state == "missing":
            self.added += is_photo
            self.videos_added += not is_photo
        else:
            self.changed += is_photo and row.digest != digest
            self._vanished.discard(row.id)
        self._batch.files.append(row_for(unread.entry, row.id if row else None, digest, picture))
        self._batch.others_gone.append(unread.entry.path)

    def _refuse(self, unread: Unread, error: Unreadable) -> None:
        path, row = unread.entry.path, unread.resident
        may_pass = isinstance(error, Inaccessible | Killed)
        gone = not os.path.lexists(path)
        if row and may_pass:  # the next walk tells a deleted file from an unplugged drive
            if row.state != "offline":
                self._batch.files.append(row._replace(state="offline"))
        elif row:
            self._batch.files.append(row._replace(state="missing"))
            self._vanished.add(row.id)
        if gone:
            self._batch.others_gone.append(path)
            return
        other = OtherFile.skipped(path, error)._replace(
            size=unread.entry.stamp.size, settled=None if may_pass else settled_mark(unread.entry)
        )
        expected = row or suffix(path) in PHOTO_SUFFIXES or suffix(path) in VIDEO_SUFFIXES
        if isinstance(error, NotAPhoto | Inaccessible) and not expected:
            other = other._replace(kind="other")
        self._batch.others.append(other)

    def _save(self, task: Task) -> None:
        batch, self._batch = self._batch, CatalogUpdate()
        if batch:
            save(self._store, batch)
            task.changed()

"""Which files travel together, and the names that they get in the destination."""

import os
from collections.abc import Callable, Iterator

from photoclust.files.companions import Companion
from photoclust.files.content import is_fingerprint
from photoclust.files.walking import RAW_SUFFIXES, suffix
from photoclust.library.duplicates.scanned_files import ScannedFile
from photoclust.library.gathering.choosing import Choice
from photoclust.library.gathering.patterns import Pattern
from photoclust.library.gathering.plans import Bundle, Left, Request, Step, Why
from photoclust.library.organise.naming import Names, folded, parted, renamed_for, stem_of
from photoclust.logs import tolerating
from photoclust.model import GUESSES, Photo
from photoclust.partition import Partition
from photoclust.runtime.tasks import Task

NAMING = "Choosing folders and names"


class Bundler:
    """`anchor` says why a file may only be copied, if that is so."""

    def __init__(
        self, request: Request, choice: Choice, anchor: Callable[[Photo], str | None]
    ) -> None:
        self._request, self._choice, self._pattern = request, choice, Pattern(request.pattern)
        self._companions = choice.companions
        self._folders = _Folders(request.destination)
        files = choice.brought.items() if request.move else ()
        self._anchored = {path: why for path, file in files if (why := anchor(file.photo))}
        self._partners = dict(self._parted_pairs())

    def bundles(self, task: Task) -> Iterator[Bundle]:
        choice = self._choice
        groups = self._groups()
        task.begin(NAMING, len(groups))
        for path in sorted(choice.in_place & self._companions.adopted.keys()):
            if steps := self._completion(path):
                yield steps
        for files in groups:
            yield self._bundle(files)
            task.advance()

    def _parted_pairs(self) -> Iterator[tuple[str, str]]:
        """A RAW pair's halves may have their best files apart. One takes the other's stem."""
        choice = self._choice

        def stand_in(path: str) -> str:
            return choice.left[path].instead if path in choice.left else path

        for path in *choice.brought, *choice.left:
            for twin in self._companions.twins(path):
                own, other = stand_in(path), stand_in(twin)
                if own not in choice.brought or any(
                    each in choice.brought for each in self._companions.twins(own)
                ):
                    continue
                is_raw = suffix(os.fsencode(own)) in RAW_SUFFIXES
                if other in choice.in_place or (is_raw and other in choice.brought):
                    yield own, other

    def _groups(self) -> list[list[ScannedFile]]:
        brought = self._choice.brought
        # The oldest gets the name without a number.
        files = sorted(brought.values(), key=lambda file: (file.photo.date, file.photo.path))
        rows = {file.photo.path: row for row, file in enumerate(files)}
        together = Partition()
        for row, path in enumerate(list(rows)):
            for companion in self._companions.own(path):
                together.join(row, rows.setdefault(companion.path, row))
            for other in *self._companions.twins(path), self._partners.get(path):
                if other in brought:
                    together.join(row, rows[other])
        return [[files[row] for row in own] for own in together.sets(range(len(files)))]

    def _bundle(self, files: list[ScannedFile]) -> Bundle:
        files.sort(key=lambda file: (file.photo.date_source in GUESSES, file.photo.kind == "video"))
        lead = files[0].photo
        wanted = [step for file in files for step in self._steps(file)]
        steps = list({step.path: step for step in reversed(wanted)}.values())[::-1]
        items = [step.to for step in steps if step.photo]
        parts = [parted(step.to, items).portable() for step in steps]
        partners = (self._partners.get(file.photo.path) for file in files)
        if beside := next((path for path in partners if path in self._choice.in_place), None):
            folder, names = os.path.dirname(beside), [stem + ending for stem, ending in parts]
            if all(map(self._folders.names(folder).is_free, names)):
                self._folders.names(folder).reserve(names)
                return _placed(steps, folder, names)
        if lead.date_source in GUESSES:
            steps[0] = steps[0]._replace(note=f"{steps[0].note} Its date is a guess.".lstrip())
        folder = self._folders.path(self._pattern.folders(lead))
        origin = os.path.splitext(lead.path)[0]
        return _placed(steps, folder, self._folders.names(folder).take_together(parts, origin))

    def _steps(self, file: ScannedFile) -> Iterator[Step]:
        """With the names that they would like in place of their targets."""
        photo, _, digest = file
        path, name = photo.path, photo.name
        if partner := self._partners.get(path):
            name = stem_of(os.path.basename(partner)) + os.path.splitext(name)[1]
        notes = self._choice.notes.get(path), self._anchored.get(path)
        known = None if is_fingerprint(digest) else digest
        note = " ".join(filter(None, notes))
        yield Step(path, name, photo.size, self._moves(path), photo, known, note)
        own = [(each, os.path.basename(each.path), "") for each in self._companions.own(path)]
        beside = {each.path for each, *_ in own if each.path not in self._choice.items}
        for companion, wanted, note in *own, *self._adopted(path):
            if companion.path not in self._choice.items and not os.path.islink(companion.path):
                wanted = wanted if name == photo.name else renamed_for(wanted, photo.name, name)
                move = all(self._moves(each) for each in companion.owners if each not in beside)
                if self._request.move and not move and not note:
                    note = "It is copied, since a file that it belongs to stays."
                yield Step(companion.path, wanted, companion.size, move, note=note)

    def _adopted(self, path: str) -> Iterator[tuple[Companion, str, str]]:
        for companion, owner, name in self._companions.adopted.get(path, ()):
            yield companion, name, f"The best file lacks it, so it is copied from beside {owner}."

    def _completion(self, path: str) -> Bundle:
        """The companions that a photo in the destination has lacked so far."""
        folder, steps = os.path.dirname(path), []
        names = self._folders.names(folder)
        for companion, name, note in self._adopted(path):
            if companion.path in self._choice.items:
                continue
            if names.is_free(name):
                names.reserve([name])
                to = os.path.join(folder, name)
                steps.append(Step(companion.path, to, companion.size, False, note=note))
            else:
                reason = f"{path} lacks it, and another file there has the name that it would get."
                self._choice.left[companion.path] = Left(companion.path, Why.RICHER, reason)
        return tuple(steps)

    def _moves(self, path: str) -> bool:
        return self._request.move and path in self._choice.brought and path not in self._anchored


def _placed(steps: list[Step], folder: str, names: list[str]) -> Bundle:
    return tuple(
        step._replace(to=os.path.join(folder, name))
        for step, name in zip(steps, names, strict=True)
    )


class _Folders:
    """The destination's folders as they are and will be. Each is listed once."""

    def __init__(self, destination: str) -> None:
        self._paths: dict[tuple[str, ...], str] = {(): destination}
        self._listings: dict[str, dict[str, str]] = {}
        self._names: dict[str, Names] = {}

    def path(self, levels: tuple[str, ...]) -> str:
        """Names that differ only in letter case are one folder, as they are on most drives."""
        if levels not in self._paths:
            parent = self.path(levels[:-1])
            name = self._listing(parent).setdefault(folded(levels[-1]), levels[-1])
            self._paths[levels] = os.path.join(parent, name)
        return self._paths[levels]

    def names(self, folder: str) -> Names:
        if folder not in self._names:
            self._names[folder] = Names(self._listing(folder))
        return self._names[folder]

    def _listing(self, folder: str) -> dict[str, str]:
        if folder not in self._listings:
            names = self._listings[folder] = {}
            with tolerating(f"Listing {folder}", OSError):
                found = os.listdir(folder) if os.path.isdir(folder) else ()
                names.update((folded(name), name) for name in sorted(found))
        return self._listings[folder]

"""Which files could go without losing anything. Plans only: nothing is moved here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from photoclust.errors import PhotoclustError
from photoclust.library.cleanup.carrying import with_offers
from photoclust.library.cleanup.plans import Hold, Plan, Removal
from photoclust.library.cleanup.rules import Objection, Rules
from photoclust.library.duplicates.scanned_files import ScannedFile, scanned_files
from photoclust.model import Photo
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store

KEEPER_GOES = "The file that should stay for it is to be removed too."
UNPROVED = "It looks like a copy and no change was found, but that is not proved."
ANOTHER_PICTURE = "It is another shot or version than the one that stays, and not a spare copy."


def plan_cleanup(store: Store, *, other_volumes: bool = False) -> Plan:
    rules = Rules(store, other_volumes=other_volumes)
    probable = duplicates.probable(store)
    files = scanned_files(store, {*rules.families.pictures(), *probable, *probable.values()})
    rules.attached.expect(file for own in files.values() for file in own)
    families = rules.families.of(files)
    plan = plan_for(families.values(), rules)
    unproved = [
        _probable(families[picture][0], families[source][0], rules)
        for picture, source in probable.items()
        if picture in families and source in families
    ]
    plan = replace(plan, held_back=_by_path([*plan.held_back, *unproved]))
    return with_offers(store, plan, rules)


def plan_for(families: Iterable[list[ScannedFile]], rules: Rules) -> Plan:
    removals: list[Removal] = []
    held_back: list[Removal] = []
    for files in families:
        for removal, proposed in _judged(files, rules):
            (removals if proposed else held_back).append(removal)
    while parted := _parted_twins(removals, rules):
        reason = "It is half of a RAW and JPEG pair whose other half stays."
        held_back += [
            r._replace(reason=reason, risky=True, holds=frozenset([Hold.RAW]))
            for r in removals
            if r.photo.id in parted
        ]
        removals = [removal for removal in removals if removal.photo.id not in parted]
    return Plan(_by_path(removals), _by_path(held_back))


def plan_picked(store: Store, pairs: Iterable[tuple[Photo, Photo]]) -> Plan:
    """Each first photo goes, for the second, unless something bars that."""
    rules = Rules(store)
    keepers = dict(pairs)
    twins = {
        twin: keeper
        for photo, keeper in keepers.items()
        for path in rules.companions.twins(photo.path)
        if (twin := catalog.photo_at(store, path))
    }
    known = files_by_id(store, [*keepers, *keepers.values(), *twins])
    going = {photo.id for photo in keepers}
    removals, held_back = [], []
    for photo, kept in keepers.items():
        file, keeper = known[photo.id], known[kept.id]
        objection = (
            Objection.of(Hold.CHOICE, KEEPER_GOES, barred=True) if kept.id in going else None
        )
        objection = objection or rules.objection(file, keeper)
        if objection and objection.barred:
            held_back.append(rules.held_back(file, keeper, objection))
            continue
        if not rules.families.proved(photo, kept):
            objection = Objection.of(Hold.NO_COPY, ANOTHER_PICTURE)
        reason = objection.reason if objection else rules.likeness(file, keeper)
        removal = rules.removal(file, keeper, reason)
        removals.append(removal._replace(picked=True, risky=bool(objection)))
    settled = going | {keeper.id for keeper in keepers.values()}
    for twin, kept in twins.items():
        if twin.id not in settled:
            file, keeper = known[twin.id], known[kept.id]
            objection = rules.objection(file, keeper)
            if not (objection and objection.barred):
                objection = Objection.of(
                    Hold.RAW, "The other half of a RAW and JPEG pair that you picked."
                )
            held_back.append(rules.held_back(file, keeper, objection))
    return with_offers(store, Plan(_by_path(removals), _by_path(held_back)), rules)


def files_by_id(store: Store, photos: list[Photo]) -> dict[int, ScannedFile]:
    """By file id. Raises if one of them no longer shows the picture that the caller saw."""
    files = scanned_files(store, {photo.picture for photo in photos}).values()
    known = {file.photo.id: file for own in files for file in own}
    for photo in photos:
        if photo.id not in known or known[photo.id].photo.picture != photo.picture:
            raise PhotoclustError(f"{photo.name} has changed or left the library")
    return known


def _judged(files: list[ScannedFile], rules: Rules) -> Iterator[tuple[Removal, bool]]:
    """Each of a family's files that might go, and whether that is proposed."""
    best, chosen = files[0], rules.families.chosen(files)
    if chosen and chosen is not best:
        objection = rules.objection(best, chosen)
        if not (objection and objection.barred):
            objection = Objection.of(
                Hold.CHOICE, "It is the original of the file that you chose as the best."
            )
        yield rules.held_back(best, chosen, objection), False
    # The first file to stay with each picture, and with each content, on each volume.
    staying: dict[tuple[int | bytes, int | None], ScannedFile] = {}
    for file in files:
        volume, own = rules.volume(file.photo), (rules.families.pixels(file.photo), file.digest)
        if file is not best and file is not chosen:
            keys = [(key, volume) for key in (rules.families.pixels(best.photo), *own)]
            objection = rules.objection(file, best)
            others = (staying[key] for key in keys if key in staying and staying[key] is not best)
            fitting = (other for other in others if not rules.objection(file, other))
            if keeper := next(fitting, None) if objection else best:
                yield rules.removal(file, keeper, rules.likeness(file, keeper)), True
                continue
            assert objection
            yield rules.held_back(file, best, objection), False
        for key in own:
            staying.setdefault((key, volume), file)


def _probable(file: ScannedFile, keeper: ScannedFile, rules: Rules) -> Removal:
    doubt, more = Objection.of(Hold.PROBABLE, UNPROVED), rules.objection(file, keeper)
    if more and not more.barred:
        more = Objection(f"{UNPROVED} {more.reason}", doubt.holds | more.holds)
    return rules.held_back(file, keeper, more or doubt)


def _parted_twins(removals: list[Removal], rules: Rules) -> set[int]:
    going = {removal.photo.path for removal in removals}
    return {
        removal.photo.id
        for removal in removals
        if not going.issuperset(rules.companions.twins(removal.photo.path))
    }


def _by_path(removals: list[Removal]) -> tuple[Removal, ...]:
    return tuple(sorted(removals, key=lambda removal: removal.photo.path))

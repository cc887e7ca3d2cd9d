"""Plans as JSON. One that is read back is not trusted: it can only narrow what is proposed."""

import json
from collections.abc import Iterable
from typing import Any

from photoclust.errors import PhotoclustError
from photoclust.library.cleanup.planning import KEEPER_GOES, files_by_id
from photoclust.library.cleanup.plans import Hold, Plan, Removal
from photoclust.library.cleanup.rules import Rules
from photoclust.model import Skipped
from photoclust.store import catalog
from photoclust.store.database import Store

Step = dict[str, Any]


def as_steps(plan: Plan, removals: Iterable[Removal]) -> list[Step]:
    return [
        {
            "path": removal.photo.path,
            "keeper": removal.keeper.path,
            "reason": removal.reason,
            "size": removal.photo.size,
            "companions": [own.path for own in removal.companions if own.path in plan.companions],
            "digest": removal.digest.hex(),
            "carried": list(removal.carried),
            "holds": sorted(map(hold_name, removal.holds)),
        }
        for removal in removals
    ]


def hold_name(hold: Hold) -> str:
    return hold.name.lower().replace("_", "-")


def read_steps(saved: str | bytes) -> list[Step]:
    problem = "That is not a plan as `clean --json` prints it"
    try:
        content = json.loads(saved)
    except (ValueError, RecursionError):
        raise PhotoclustError(f"{problem}: it is not JSON") from None
    steps = content.get("remove") if isinstance(content, dict) else content
    if not isinstance(steps, list):
        raise PhotoclustError(f'{problem}: it has no "remove" list')
    for number, step in enumerate(steps, 1):
        if not (isinstance(step, dict) and isinstance(step.get("path"), str)):
            raise PhotoclustError(f'{problem}: entry {number} has no "path"')
        keeper = step.get("keeper", "")
        if not isinstance(keeper, str) or "\0" in keeper:
            raise PhotoclustError(f'{problem}: the "keeper" of entry {number} is not a path')
    return steps


def limit(store: Store, plan: Plan, steps: list[Step], rules: Rules) -> Plan:
    """The removals of `plan` that `steps` list, each with the keeper that is listed for it."""
    listed = {step["path"]: step for step in steps}
    proposed = {removal.photo.path: removal for removal in plan.removals}
    held = {removal.photo.path: removal.reason for removal in plan.held_back}
    removals, dropped = [], []
    for path, step in listed.items():
        outcome: Removal | str
        if (removal := proposed.get(path)) is None:
            outcome = held.get(path, "It is not proposed for removal now.")
        elif step.get("digest", removal.digest.hex()) != removal.digest.hex():
            outcome = "It has changed since the plan was saved."
        elif (keeper := step.get("keeper", removal.keeper.path)) == removal.keeper.path:
            outcome = removal
        elif keeper in listed and keeper in proposed:
            outcome = KEEPER_GOES
        else:
            outcome = _with_keeper(store, removal, keeper, rules)
        if isinstance(outcome, str):
            dropped.append(Skipped(path, outcome))
        else:
            removals.append(_with_listed_companions(outcome, step))
    return Plan(tuple(removals), (), tuple(dropped))


def _with_keeper(store: Store, removal: Removal, path: str, rules: Rules) -> Removal | str:
    """A scan has found a better keeper since. The listed one will do if it passes every test."""
    try:
        kept = catalog.photo_at(store, path)
    except UnicodeEncodeError:
        kept = None
    if kept is None or kept.path != path or not rules.families.proved(removal.photo, kept):
        return "Its listed keeper is gone, or does not show the same picture."
    known = files_by_id(store, [removal.photo, kept])
    file, keeper = known[removal.photo.id], known[kept.id]
    if objection := rules.objection(file, keeper):
        return objection.reason
    return rules.removal(file, keeper, rules.likeness(file, keeper))


def _with_listed_companions(removal: Removal, step: Step) -> Removal:
    if not isinstance(listed := step.get("companions"), list):
        return removal
    return removal._replace(companions=tuple(c for c in removal.companions if c.path in listed))

"""A verdict on one pair."""

from photoclust.errors import PhotoclustError
from photoclust.library.review.amending import Amendment, Contradiction, drafting
from photoclust.model import Photo
from photoclust.store.database import Store


def decide(store: Store, a: Photo, b: Photo, same: bool | None, overrule: bool) -> Amendment:
    pair = a.picture, b.picture
    if a.id == b.id:
        raise PhotoclustError(f"A verdict needs two photos, and both of these are {a.name}")
    if a.picture == b.picture:
        if same is False:
            raise PhotoclustError(f"{a.name} and {b.name} have identical pixels")
        return Amendment()
    with drafting(store, [pair] if same is False else []) as draft:
        draft.withdraw(draft.on(*pair))
        if same is None:
            return draft.change
        if overrule:
            draft.overrule(*pair, same)
        elif chain := draft.against(*pair, same):
            raise Contradiction(f"That {draft.explain(chain)}")
        draft.add(*pair, same)
    return draft.change

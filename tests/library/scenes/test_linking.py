import math

from photoclust.library.scenes import linking
from photoclust.store import parts
from tests import samples
from tests.with_model import use_model


def test_the_model_spares_verifying_chance_candidates_unless_all_are_wanted(
    library, folder, monkeypatch
):
    for name in samples.UNRELATED:
        samples.save(samples.photo(name), folder / f"{name}.jpg")
    samples.save(samples.other_view(samples.photo("coffee"))[0], folder / "again.jpg")
    verified, verify = [], linking.verify
    monkeypatch.setattr(linking, "verify", lambda *pair: verified.append(1) or verify(*pair))
    use_model(monkeypatch)

    def count():
        verified.clear()
        parts.drop(library._store, parts.Part.LINKS)
        library.scan(folder, groups=True)
        (scene,) = library.scenes()
        assert {member.photo.name for member in scene.members} == {"coffee.jpg", "again.jpg"}
        return len(verified)

    sparing = count()
    with monkeypatch.context() as patch:
        patch.setattr(linking, "CHANCE_LIKENESS", -1)
        assert sparing < count()
    library.configure(candidates="all")
    assert count() >= math.comb(len(samples.UNRELATED) + 1, 2)

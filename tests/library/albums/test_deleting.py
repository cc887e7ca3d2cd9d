import json

from click.testing import CliRunner

from photoclust.cli.main import photoclust
from photoclust.files.xmp_writing import amended
from photoclust.library.cleanup import deleting
from photoclust.model import Flag
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.trashing import snapshot


def plan(tree, *names):
    return tree.cleanup.plan_deletion(tree.paths(*names))


def test_the_only_file_goes_with_its_sidecar_and_comes_back_to_its_album(tree):
    tree.scan({"cat.jpg": CAT, "cat.jpg.xmp": b"<x/>", "cup.jpg": CUP})
    tree.library.albums.create("Pets", tree.paths("cat.jpg"))
    before, deletion = snapshot(tree.folder), plan(tree, "cat.jpg")
    assert [(r.reason, r.risky) for r in deletion.removals] == [(deleting.ONLY_FILE, True)]
    assert tree.apply(deletion) == (["cat.jpg", "cat.jpg.xmp"], {})
    assert tree.albums() == {"Pets": []}
    assert tree.library.flags.rejected().pictures == {deletion.removals[0].photo.picture}
    tree.cleanup.undo()
    assert (snapshot(tree.folder), tree.albums()) == (before, {"Pets": ["cat.jpg"]})
    assert not tree.library.flags.rejected().pictures


def test_the_warning_depends_on_what_really_stays(tree):
    def reasons(*names):
        return [removal.reason for removal in plan(tree, *names).removals]

    tree.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT})
    assert reasons("small.jpg") == [deleting.DUPLICATE_STAYS]
    assert reasons("cat.jpg") == [deleting.LESSER_STAYS]
    assert reasons("cat.jpg", "small.jpg") == [deleting.ONLY_FILE] * 2
    tree.scan({"small.jpg.xmp": amended(None, {"dc:title": "Tom"})})
    assert reasons("small.jpg") == [deleting.LESSER_STAYS]
    (tree.folder / "cat.jpg").unlink()
    assert reasons("small.jpg") == [deleting.ONLY_FILE]


def test_what_is_protected_or_has_changed_stays_even_after_planning(tree):
    tree.scan({"safe/cat.jpg": CAT, "cup.jpg": CUP})
    early = plan(tree, "safe/cat.jpg", "cup.jpg")
    tree.cleanup.set_role(tree.folder / "safe", "protected")
    assert tree.held(plan(tree, "safe/cat.jpg")) == {"safe/cat.jpg": "It is in a protected folder."}
    tree.put({"cup.jpg": SMALL_CAT})
    moved, stayed = tree.apply(early)
    assert (moved, sorted(stayed)) == ([], ["cup.jpg", "safe/cat.jpg"])


def test_a_clean_up_does_not_leave_only_a_rejected_file(tree):
    early = tree.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT})
    tree.library.flags.set(tree.paths("cat.jpg"), Flag.REJECT)
    why = {"small.jpg": "You rejected the best file, and not this one."}
    assert (tree.held(), tree.apply(early)) == (why, ([], why))


def test_the_commands_flag_collect_find_and_delete(tree):
    def run(*words, code=0):
        words = [*map(str, words), "--json", "--library", str(tree.library.path)]
        result = CliRunner().invoke(photoclust, words)
        assert result.exit_code == code, result.output
        return code or json.loads(result.stdout)

    tree.scan({"pets/cat.jpg": CAT, "cup.jpg": CUP})
    cat, cup = map(str, tree.paths("pets/cat.jpg", "cup.jpg"))
    run("album", "Noël", "add", tree.folder / "nothing.jpg", code=1)
    assert run("albums") == []
    assert run("album", "Noël", "add", tree.folder / "pets", "--find", "cup") == {"changed": 2}
    run("album", "noël", "remove", cup)
    run("album", "Noël", "rename", code=2)
    run("flag", "reject", cat)
    assert run("albums") == [{"name": "Noël", "photos": [cat]}]
    for words in ["NOEL"], ["--album", "Noël"], ["--flag", "reject"]:
        found = [(p["path"], p["flag"], p["albums"]) for p in run("photos", *words)]
        assert found == [(cat, "reject", ["Noël"])]
    assert [(p["path"], p["last"]) for p in run("delete", "--rejected")["delete"]] == [(cat, True)]
    assert len(run("photos")) == 2
    run("delete", "--rejected", "--apply")
    assert [photo["path"] for photo in run("photos")] == [cup]
    assert run("undo")["restored"] == [cat]
    assert run("exclude", "--pattern", "CUP.*") == {"folders": [], "patterns": ["CUP.*"]}
    assert [photo["path"] for photo in run("photos")] == [cat]
    run("exclude", "--remove", "--pattern", "other", code=1)

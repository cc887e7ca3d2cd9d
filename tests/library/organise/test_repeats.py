import json
import os
import shutil

from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from photoclust.cli.main import photoclust
from photoclust.library.organise.covering import File, find_covers
from photoclust.library.organise.folder_tree import FolderTree
from tests import samples


def covers(layout, better=(), fixed=(), roots=("/p",), lesser=()):
    """`layout` gives each folder's files, a letter each. `better` has pairs of letters."""
    tree = FolderTree(roots, layout)
    files = [
        File(tree.numbers[path], letter.encode(), path not in lesser)
        for path, letters in layout.items()
        for letter in letters
    ]
    better = {pair[0].encode(): pair[1].encode() for pair in better}
    return tree, files, find_covers(tree, files, better, {tree.numbers[path] for path in fixed})


def listed(*arguments, **options):
    tree, _, found = covers(*arguments, **options)
    return {tree.paths[cover.folder]: (tree.paths[cover.holder], cover.mutual) for cover in found}


def test_a_part_is_repeated_in_the_whole_and_not_the_reverse():
    assert listed({"/p/trip": "abc", "/p/best": "ab"}) == {"/p/best": ("/p/trip", False)}


def test_one_photo_of_its_own_is_enough_to_spare_a_folder():
    assert listed({"/p/trip": "abc", "/p/best": "abd"}) == {}


def test_of_mutual_copies_the_one_with_the_best_files_is_not_listed():
    found = listed({"/p/1": "ab", "/p/2": "ab", "/p/3": "ab"}, lesser=["/p/1", "/p/3"])
    assert found == {"/p/1": ("/p/2", True), "/p/3": ("/p/2", True)}


def test_a_repeated_tree_is_listed_once():
    layout = {"/p/all/x": "ab", "/p/all/y": "cd", "/p/all/z": "e"}
    layout |= {"/p/old/deep/x": "ab", "/p/old/deep/y": "c"}
    found = listed(layout, lesser=["/p/old/deep/x", "/p/old/deep/y"])
    assert found == {"/p/old/deep": ("/p/all", False)}


def test_a_folder_is_not_repeated_in_its_own_subfolder():
    found = listed({"/p/trip": "ab", "/p/trip/backup": "ab"})
    assert found == {"/p/trip/backup": ("/p/trip", False)}


def test_a_name_that_begins_with_another_is_not_inside_it():
    found = listed({"/p/a": "xz", "/p/a b": "xy", "/p/a/in": "y"}, lesser=["/p/a b"])
    assert found == {"/p/a b": ("/p/a", False)}


def test_copies_stand_for_nothing_but_their_original_stands_for_them():
    layout = {"/p/full": "AB", "/p/small": "abc"}
    assert listed(layout, better=["aA", "bB"]) == {}
    layout["/p/small"] = "ab"
    assert listed(layout, better=["aA", "bB"]) == {"/p/small": ("/p/full", False)}


def test_photos_spread_over_library_folders_have_no_one_holder():
    found = listed({"/x": "ab", "/y": "cd", "/z": "ac"}, roots=["/x", "/y", "/z"])
    assert found == {"/z": ("", False)}


def test_a_fixed_folder_spares_those_around_it():
    layout = {"/p/trip": "abc", "/p/old": "a", "/p/old/app": ""}
    assert listed(layout, fixed=["/p/old/app"]) == {}


FOLDERS = st.lists(st.sampled_from("xyz"), max_size=3).map(lambda names: "/".join(["/p", *names]))


@settings(max_examples=300)
@given(st.dictionaries(FOLDERS, st.text("abcABC1", min_size=1, max_size=3), min_size=1))
def test_all_listed_folders_can_go_and_no_other_could(layout):
    stand_ins = {"1": "1aA", "a": "aA", "b": "bB"}
    tree, files, found = covers(layout, better=["1a", "aA", "bB"])

    def inside(folder):
        prefix = tree.paths[folder] + "/"
        return {n for n, f in enumerate(files) if (tree.paths[f.folder] + "/").startswith(prefix)}

    def stands_for(keeper, file):
        letter = files[file].content.decode()
        return files[keeper].content.decode() in stand_ins.get(letter, letter)

    gone = [file for cover in found for file, _ in cover.pairs]
    staying = set(range(len(files))) - set(gone)
    assert len(gone) == len(set(gone))
    for cover in found:
        assert {file for file, _ in cover.pairs} == inside(cover.folder)
        for file, keeper in cover.pairs:
            assert keeper in staying & inside(cover.holder)
            assert stands_for(keeper, file)
    for folder in range(len(tree)):
        if own := inside(folder) & staying:
            assert not all(any(stands_for(k, file) for k in staying - own) for file in own)


def repeats(library, folder):
    library.scan([folder], quick=True)
    return {
        os.path.relpath(found.path, folder): (os.path.relpath(found.holder, folder), found.likeness)
        for found in library.organise.repeated_folders()
    }


def test_real_folders_of_identical_files_and_of_copies(library, folder):
    for name in "astronaut", "coffee":
        samples.save(samples.photo(name), folder / "trip" / f"{name}.jpg")
        samples.save(samples.scaled(samples.photo(name), 0.5), folder / "web" / f"{name}.jpg")
    shutil.copytree(folder / "trip", folder / "backup", copy_function=shutil.copy)
    (folder / "backup" / "notes.txt").write_text("not a photo")
    assert repeats(library, folder) == {
        "backup": ("trip", "Identical files"),
        "web": ("trip", "Copies"),
    }
    result = CliRunner().invoke(photoclust, ["repeats", "--json", "--library", str(library.path)])
    facts = [(f["photos"], f["mutual"], f["other_files"]) for f in json.loads(result.stdout)]
    assert facts == [(2, True, 1), (2, False, 0)]


def test_originals_are_not_repeated_by_smaller_copies(library, folder):
    samples.save(samples.photo("astronaut"), folder / "full" / "a.jpg")
    samples.save(samples.scaled(samples.photo("astronaut"), 0.5), folder / "web" / "a.jpg")
    samples.save(samples.photo("coffee"), folder / "web" / "b.jpg")
    assert repeats(library, folder) == {}
    assert len(library.groups("duplicates")) == 1


def test_a_file_with_a_caption_is_not_repeated_by_one_without(library, folder):
    exif = samples.camera_exif()
    samples.save(samples.photo("coffee"), folder / "full" / "a.jpg", exif=exif)
    samples.save(samples.photo("cat"), folder / "full" / "b.jpg")
    exif[0x010E] = "The last morning in Rome"
    samples.save(samples.scaled(samples.photo("coffee"), 0.5), folder / "told" / "a.jpg", exif=exif)
    assert repeats(library, folder) == {}
    assert len(library.groups("duplicates")) == 1


def test_another_application_s_library_neither_goes_nor_holds(library, folder):
    samples.save(samples.photo("coffee"), folder / "trip" / "a.jpg")
    shutil.copytree(folder / "trip", folder / "Photos.photoslibrary" / "originals")
    assert repeats(library, folder) == {}

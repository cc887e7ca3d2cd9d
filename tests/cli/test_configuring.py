import json
from dataclasses import asdict

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from photoclust.library import setting_texts
from photoclust.library.presets import PRESET_VALUES
from photoclust.model import Settings
from photoclust.store.settings import CHOICES


@pytest.fixture
def config(tmp_path):
    return lambda *words: CliRunner().invoke(photoclust, ["config", *words, "--library", tmp_path])


def test_a_change_is_kept_in_any_letter_case(config):
    assert json.loads(config("--json").stdout) == asdict(Settings())
    changed = config("Descriptor", "WLSF-pi", "--json")
    assert json.loads(changed.stdout) == asdict(Settings(descriptor="wlsf-pi"))
    assert "next scan" in changed.stderr
    assert config("descriptor").stdout == "wlsf-pi\n"
    assert config().stdout.splitlines()[1].split()[:2] == ["descriptor", "wlsf-pi"]


def test_a_preset_leaves_the_other_settings_alone(config):
    config("scoring", "soft")
    found = json.loads(config("--preset", "individuals", "--json").stdout)
    assert found == asdict(Settings(scoring="soft", **PRESET_VALUES["individuals"]))


@pytest.mark.parametrize(
    ("words", "hint"),
    [(["colour"], "descriptor"), (["scoring", "best"], "hamming"), (["scoring", ""], "hamming")],
)
def test_a_mistake_lists_the_choices_and_changes_nothing(config, words, hint):
    result = config(*words, "--preset", "negatives")
    assert result.exit_code == 2
    assert hint in result.stderr
    assert json.loads(config("--json").stdout) == asdict(Settings())


def test_every_choice_is_explained():
    assert {key: tuple(s.values) for key, s in setting_texts.SETTINGS.items()} == CHOICES
    assert setting_texts.PRESETS.keys() == PRESET_VALUES.keys()

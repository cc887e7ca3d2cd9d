"""The real scripts in a copy of the checkout, with stand-ins for Python and the system's tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The stand-ins are Debian's tools")

# Each fault is a file in $STATE, and what is done is written to $STATE/log.
TOOLS = {
    "python3": """
        case "$*" in
        *ensurepip*) [ ! -e "$STATE/no-venv" ] ;;
        *-venv*) echo python3.11-venv ;;
        "-m venv"*) mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; cp "$0" "$4/bin/photoclust" ;;
        "-m pip"*) echo pip >>"$STATE/log"; [ ! -e "$STATE/no-network" ] ;;
        "model --fetch") echo model >>"$STATE/log"; [ ! -e "$STATE/no-model" ] ;;
        *warm_up.py) echo compile >>"$STATE/log" ;;
        -c* | "-m compileall"*) ;;
        *) echo "$(basename "$0") in $(basename "$PWD"): $# $*" >>"$STATE/log" ;;
        esac""",
    "ldd": '[ ! -e "$STATE/no-qt" ] || echo "libEGL.so.1 => not found"',
    "apt-get": 'echo "apt-get $1" >>"$STATE/log"; rm -f "$STATE/no-qt" "$STATE/no-venv"',
    "id": 'if [ -e "$STATE/root" ]; then echo 0; else echo 1000; fi',
    "sudo": "exit 1",
    "fc-list": "echo DejaVu Sans",
}


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    shutil.copytree(Path(__file__).parents[2] / "installer", root / "installer")
    (root / "pyproject.toml").write_text("first")
    return root


@pytest.fixture
def run(tmp_path, checkout):
    """Gives the steps that were taken, and the finished process."""
    tools, elsewhere, log = tmp_path / "tools", tmp_path / "elsewhere", tmp_path / "log"
    tools.mkdir()
    elsewhere.mkdir()
    for name, body in TOOLS.items():
        (tools / name).write_text(f"#!/bin/sh\n{body}\n")
        (tools / name).chmod(0o755)

    def run(script, *arguments):
        log.write_text("")
        command = [checkout / "installer" / script, *arguments]
        env = {"PATH": f"{tools}:{os.defpath}", "STATE": str(tmp_path), "DISPLAY": ":0"}
        done = subprocess.run(command, cwd=elsewhere, env=env, capture_output=True, text=True)
        return log.read_text().splitlines(), done

    return run


def test_it_installs_once_and_again_when_the_project_changes(run, checkout):
    opened = "photoclust in elsewhere: 1 my photos"
    assert run("run", "my photos")[0] == ["pip", "model", "compile", opened]
    assert run("run", "my photos")[0] == [opened]
    tested = "python in my checkout: 3 -m pytest -q"
    assert run("test", "-q")[0] == ["pip", "model", tested]
    assert run("test", "-q")[0] == ["model", tested]
    (checkout / "pyproject.toml").write_text("second")
    assert run("run", "my photos")[0] == ["pip", opened]
    assert run("test", "-q")[0] == ["pip", "model", tested]


def test_a_failed_installation_is_tried_again(run, tmp_path):
    (tmp_path / "no-network").touch()
    steps, done = run("run")
    assert (steps, done.returncode) == (["pip"], 1)
    (tmp_path / "no-network").unlink()
    assert run("run")[0][:2] == ["pip", "model"]


@pytest.mark.parametrize("script", ["run", "test"])
def test_a_failed_download_of_the_model_stops_nothing(run, tmp_path, script):
    (tmp_path / "no-model").touch()
    steps, done = run(script)
    assert (done.returncode, " in " in steps[-1]) == (0, True)
    assert "without the model" in done.stderr


@pytest.mark.parametrize(
    ("fault", "package"), [("no-qt", "libxcb-cursor0"), ("no-venv", "3.11-venv")]
)
def test_system_packages_are_installed_by_root_and_named_to_others(run, tmp_path, fault, package):
    (tmp_path / fault).touch()
    steps, done = run("run")
    [command] = [line for line in done.stderr.splitlines() if "sudo" in line]
    assert (done.returncode, package in command, "apt-get install" in steps) == (1, True, False)
    (tmp_path / "root").touch()
    steps, done = run("run")
    assert (done.returncode, steps[:2]) == (0, ["apt-get update", "apt-get install"])

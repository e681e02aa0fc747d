"""Runs the workflows' own commands, on this build and for a moment."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
BIN = Path(os.environ["TILEFUZZ_BIN"])
#: Steps that install or build. `.ci/run` and the test of `cmake --install` cover what is ours.
SET_UP = re.compile(
    r"apt-get|pip\"? install|git config|tar -x|^\.ci/run$|^make( dist)?$|install-cuda"
)


def commands(workflow, job):
    steps = yaml.safe_load((ROOT / workflow).read_text())["jobs"][job]["steps"]
    return [step["run"] for step in steps if "run" in step and not SET_UP.search(step["run"])]


@pytest.fixture
def checkout(tmp_path):
    """The sources with this build, in which `make` builds nothing."""
    for entry in ROOT.iterdir():
        if entry.name in ("Makefile", "scripts", "corpus", "known-findings.txt"):
            (tmp_path / entry.name).symlink_to(entry)
    for folder in ("build", "tilefuzz"):
        (tmp_path / folder).symlink_to(BIN.parent)
    for folder in ("base", "head"):
        (tmp_path / folder).symlink_to(Path(sys.executable).parents[1])
    make = tmp_path / "tools" / "make"
    make.parent.mkdir()
    make.write_text(f'#!/bin/sh\nexec "{shutil.which("make")}" --old-file=all "$@"\n')
    make.chmod(0o755)
    return tmp_path


def run(checkout, command, target="builtin"):
    command = command.replace("${{ matrix.target }}", target)
    command = re.sub(r"(TIME=|--time )\d+[mh]", r"\g<1>1s", command)
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("MAKE")},
        "PATH": f"{checkout / 'tools'}:{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": str(checkout / "step-summary.md"),
        "XDG_STATE_HOME": str(checkout / "state"),
    }
    return subprocess.run(["bash", "-ec", command], cwd=checkout, env=environment, check=False)


def ending(folder):
    return json.loads((folder / "summary.json").read_text())["end"]


@pytest.mark.parametrize(
    ("workflow", "target"),
    [
        (".github/workflows/nightly.yml", "builtin"),
        (".github/workflows/nightly.yml", "triton"),
        ("docs/triton-fork.yml", "triton"),
    ],
)
def test_a_night_runs_to_its_end_and_is_reported(checkout, workflow, target):
    fuzz, report = commands(workflow, "fuzz")
    run(checkout, fuzz, target)
    assert ending(checkout / "campaign") == "completed"
    assert run(checkout, report).returncode == 0
    assert (checkout / "step-summary.md").read_text().startswith("## tilefuzz: ")


def test_a_pull_request_fuzzes_and_checks_the_corpus(checkout):
    fuzz, check = commands(".github/workflows/pull-request.yml", "conda")
    run(checkout, fuzz)
    assert ending(checkout / "tilefuzz-out") == "completed"
    assert run(checkout, check).returncode == 0

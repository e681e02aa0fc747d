"""The check of the dependencies between folders, on small trees that break each rule."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent))
from check_layers import problems


@pytest.mark.parametrize(
    ("file", "line", "problem"),
    [
        ("harness/store/A.h", '#include "harness/run/Rig.h"', None),
        ("harness/run/A.h", '#include "harness/store/Lock.h"', "may not use harness/store/"),
        ("harness/run/test/A.h", '#include "harness/store/Lock.h"', None),
        ("harness/targets/new/A.h", '#include "harness/emit/Names.h"', None),
        ("harness/targets/new/A.h", '#include "harness/targets/triton/B.h"', "may not use"),
        ("harness/triage/A.h", "// As Triton does.", "may not name the target Triton"),
        ("oracle/A.h", '#include "emulator/Emulator.h"', "may not use emulator/"),
        ("harness/other/A.h", "", "has no row"),
    ],
)
def test_a_file_is_held_to_its_folders_row(tmp_path, file, line, problem):
    (tmp_path / "harness/targets/triton").mkdir(parents=True)
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(line)
    assert [problem in found for found in problems(tmp_path)] == ([True] if problem else [])

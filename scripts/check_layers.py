"""Checks that each folder includes only those that it may, and names no target that it must not.

Run from the source root. Tests may include anything. docs/architecture.md gives the reasons.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

#: What each folder may use, and with that whatever those may. `*` is one target.
USES = {
    "program": [],
    "oracle": ["program"],
    "generator": ["oracle"],
    "compiler": ["program"],
    "emulator": ["program"],
    "reports": ["program"],
    "harness/workers": ["program"],
    "harness/reduce": ["oracle"],
    "harness/run": ["harness/workers", "harness/reduce", "reports"],
    "harness/devices": ["harness/run", "emulator"],
    "harness/emit": ["harness/run"],
    "harness/targets/*": ["harness/emit"],
    "harness/targets/builtin": ["harness/run", "compiler"],
    "harness/targets/gluon": ["harness/targets/triton"],
    "harness/targets": ["harness/targets/*", "harness/targets/builtin"],
    "harness/ttir": ["harness/targets/triton"],
    "harness/reduce/ir": ["harness/ttir"],
    "harness/triage": ["harness/reduce/ir"],
    "harness/store": ["harness/triage"],
    "harness/campaign": ["harness/store", "generator"],
    "harness/libfuzzer": ["harness/campaign", "harness/targets", "harness/devices"],
    "harness/capture": ["harness/ttir"],
    "harness/cli": ["harness/libfuzzer", "harness/capture"],
}
#: These serve every target, so they neither name one nor include Triton's IR.
GENERIC = ("harness/run", "harness/triage", "harness/store", "harness/campaign")

_INCLUDE = re.compile(r'#include "([^"]+)"')


def layer_of(path: Path) -> str | None:
    for folder in path.parents:
        if str(folder) in USES or folder.parent == Path("harness/targets"):
            return str(folder)
    return None


def usable_from(layer: str, targets: list[str]) -> set[str]:
    usable = {layer}
    for used in USES.get(layer, USES["harness/targets/*"]):
        for each in [used.replace("*", name) for name in targets] if "*" in used else [used]:
            usable |= usable_from(each, targets)
    return usable


def problems(root: Path) -> Iterator[str]:
    targets = sorted(path.name for path in (root / "harness/targets").iterdir() if path.is_dir())
    names = "|".join(name for name in targets if name not in ("example", "exec"))
    naming = re.compile(rf"(?<![a-z])({names}|exec:)", re.IGNORECASE)
    tops = {layer.split("/")[0] for layer in USES}
    for file in sorted(path for top in tops for path in (root / top).rglob("*")):
        path = file.relative_to(root)
        if path.suffix not in (".h", ".cpp") or "test" in path.parts:
            continue
        layer = layer_of(path)
        if layer is None:
            yield f"{path}: its folder has no row in scripts/check_layers.py"
            continue
        usable = usable_from(layer, targets)
        if layer in GENERIC:
            usable -= {"harness/ttir", "harness/emit"}
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            included = _INCLUDE.match(line)
            if included and (other := layer_of(Path(included[1]))) not in usable | {None}:
                yield f"{path}:{number}: {layer}/ may not use {other}/"
            elif layer in GENERIC and (named := naming.search(line)):
                yield f"{path}:{number}: {layer}/ may not name the target {named[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path())) or None)

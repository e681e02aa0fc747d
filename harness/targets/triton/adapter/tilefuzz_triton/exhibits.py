"""Saves what a bug report needs as the compile goes, so that it outlasts a death or a hang."""

from __future__ import annotations

import os
from pathlib import Path

from tilefuzz_worker.protocol import Message

from .passes import Step

_STAGE_FILES = {"ttir": "after.ttir", "ttgir": "after.ttgir", "llir": "after.ll"}


class Exhibits:
    """Writes the files that `harness/targets/triton/Evidence.cpp` reads."""

    def __init__(self, wanted: Message, home: Path) -> None:
        self._folder = Path(wanted["folder"])
        self._guilty = (wanted["stage"], wanted["pass"])
        #: A pass may run several times. One that stops the compile is guilty the last time, and
        #: any other is taken to be the first time that it changes the module.
        self._stops_compile = wanted["stops_compile"]
        self._home = home
        self._before: str | None = None
        self._is_settled = False

    def _save(self, name: str, text: str) -> None:
        # Locations name the source by its path, in a folder that will be gone.
        (self._folder / name).write_text(text.replace(f"{self._home}/", ""), encoding="utf-8")

    def save_call(self, code: str) -> None:
        self._save("call.py", code)

    def after_stage(self, stage: str, output: object) -> None:
        if stage in _STAGE_FILES:
            self._save(_STAGE_FILES[stage], str(output))

    def before_step(self, stage: str, step: Step) -> None:
        if self._is_settled or (stage, step.name) != self._guilty:
            return
        self._before = str(step.module)
        is_mlir = step.manager is not None or step.name == "to_module"
        self._save("before.mlir" if is_mlir else "before.ll", self._before)
        if hasattr(step.manager, "get_pipeline_str"):
            self._save("pipeline", step.manager.get_pipeline_str())
        elif step.manager is not None:
            # Older releases spell a pipeline only in the reproducer that precedes a run.
            os.environ["TRITON_REPRODUCER_PATH"] = str(self._folder / "pipeline")

    def after_step(self, step: Step) -> None:
        if self._before is None:
            return
        os.environ.pop("TRITON_REPRODUCER_PATH", None)
        self._is_settled = not self._stops_compile and self._before != str(step.module)
        self._before = None

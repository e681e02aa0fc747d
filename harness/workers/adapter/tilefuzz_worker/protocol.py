"""The worker's end of the adapter protocol: one JSON object a line."""

from __future__ import annotations

import json
import os
import sys
from typing import Any, Dict, Iterator

VERSION = 1

Message = Dict[str, Any]


class AdapterError(Exception):
    """The adapter or the machine is broken, and not the compiler."""

    def __init__(self, message: str, cause: str = "other") -> None:
        super().__init__(message)
        self.cause = cause


class Channel:
    """Takes stdin and stdout for itself, so that whatever Triton prints lands in the log."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), encoding="utf-8")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.stage = ""

    def requests(self) -> Iterator[Message]:
        return map(json.loads, self._requests)

    def send(self, message: Message) -> None:
        # The log must be whole by the time that the answer is read.
        sys.stderr.flush()
        self._replies.write(json.dumps(message) + "\n")
        self._replies.flush()

    def enter_stage(self, stage: str) -> None:
        self.stage = stage
        self.enter_pass("")

    def enter_pass(self, name: str) -> None:
        self.send({"type": "stage", "stage": self.stage, "pass": name})


def refusal(verdict: str, message: str) -> Message:
    return {"type": "refused", "verdict": verdict, "message": message}

"""The worker's end of the adapter protocol: one JSON object a line."""

from __future__ import annotations

import gc
import json
import os
import sys
import traceback
from typing import Any, Callable, Dict, Iterator, Protocol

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
        #: Is told of each stage and pass, as the supervisor is.
        self.on_step: Callable[[str, str], None] | None = None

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
        if self.on_step:
            self.on_step(self.stage, name)
        self.send({"type": "stage", "stage": self.stage, "pass": name})


def refusal(verdict: str, message: str) -> Message:
    return {"type": "refused", "verdict": verdict, "message": message}


class Adapter(Protocol):
    def hello(self) -> Message:
        """The fields of the answer to `hello`, but its type and the protocol's version."""

    def answer(self, request: Message) -> Message: ...


def serve(start: Callable[[Channel, Message], Adapter]) -> None:
    """Makes the adapter from the first request, and has it answer all others until stdin closes."""
    channel = Channel()
    requests = channel.requests()
    try:
        for hello in requests:
            adapter = start(channel, hello)
            channel.send({"type": "hello", "protocol": VERSION, **adapter.hello()})
            # What the imports made lives as long as the process, so no collection need look at it.
            gc.freeze()
            gc.enable()
            for request in requests:
                channel.send(adapter.answer(request))
    except AdapterError as error:
        channel.send({"type": "error", "message": str(error), "cause": error.cause})
    except Exception as error:
        traceback.print_exc()
        channel.send({"type": "error", "message": f"{type(error).__name__}: {error}"})

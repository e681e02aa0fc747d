"""The worker's end of the adapter protocol: one JSON object a line."""

from __future__ import annotations

import gc
import json
import os
import sys
import traceback
from typing import Any, Callable, Dict, Iterator, Protocol

from .forking import fork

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

    def reconnect(self, streams: list[int]) -> None:
        """Takes these in place of stdin, stdout and stderr."""
        requests, replies, log = streams
        os.dup2(requests, self._requests.fileno(), inheritable=False)
        os.dup2(replies, self._replies.fileno(), inheritable=False)
        os.dup2(log, 1)
        os.dup2(log, 2)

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
        """The fields of the answer to `hello`, but its type and the protocol's version.

        An adapter that says `forks` is asked again in each copy, which has another TMPDIR.
        """

    def answer(self, request: Message) -> Message: ...


def _greeting(adapter: Adapter) -> Message:
    return {"type": "hello", "protocol": VERSION, **adapter.hello()}


def _answer_fork(channel: Channel, request: Message) -> None:
    """Returns in the copy too, whose next request is its own `hello`."""
    modes = (os.O_RDONLY, os.O_WRONLY, os.O_WRONLY)
    streams = list(map(os.open, request["streams"], modes))
    pid = fork(request["parent"], request["environment"])
    if pid == 0:
        channel.reconnect(streams)
    for stream in streams:
        os.close(stream)
    if pid is None:
        raise AdapterError("this worker cannot fork")
    if pid != 0:
        channel.send({"type": "forked", "pid": pid})


def serve(start: Callable[[Channel, Message], Adapter]) -> None:
    """Makes the adapter from the first request, and has it answer all others until stdin closes."""
    channel = Channel()
    requests = channel.requests()
    first_pid = os.getpid()
    try:
        for hello in requests:
            adapter = start(channel, hello)
            channel.send(_greeting(adapter))
            # What the imports made lives as long as the process, so no collection need look at it.
            gc.freeze()
            gc.enable()
            for request in requests:
                if request["type"] == "fork":
                    _answer_fork(channel, request)
                elif request["type"] == "hello":
                    channel.send(_greeting(adapter))
                else:
                    channel.send(adapter.answer(request))
    except AdapterError as error:
        channel.send({"type": "error", "message": str(error), "cause": error.cause})
    except Exception as error:
        traceback.print_exc()
        channel.send({"type": "error", "message": f"{type(error).__name__}: {error}"})
    finally:
        # What the callers would clean up is the original's, and not a copy's.
        if os.getpid() != first_pid:
            os._exit(0 if sys.exc_info()[0] is None else 1)

"""An adapter that forks, and misbehaves on request."""

import os
import sys
import tempfile
import time

from tilefuzz_worker.forking import can_fork
from tilefuzz_worker.protocol import Message, serve


class Adapter:
    def __init__(self) -> None:
        self.first_pid = os.getpid()
        self.requests = 0

    def hello(self) -> Message:
        return {"forks": can_fork()}

    def answer(self, request: Message) -> Message:
        self.requests += 1
        daemon = 0
        print(f"asked to {request['type']}", file=sys.stderr)
        if request["type"] == "abort":
            os.abort()
        while request["type"] == "spin":
            pass
        if request["type"] == "daemonize":
            reading, writing = os.pipe()
            if os.fork() == 0:
                os.setsid()
                if os.fork() == 0:
                    os.write(writing, str(os.getpid()).encode())
                    time.sleep(600)
                os._exit(0)
            os.wait()
            daemon = int(os.read(reading, 32))
        return {
            "type": "state",
            "pid": os.getpid(),
            "first_pid": self.first_pid,
            "daemon": daemon,
            "requests": self.requests,
            "scratch": tempfile.gettempdir(),
        }


serve(lambda _channel, _hello: Adapter())

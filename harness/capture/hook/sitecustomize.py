"""Starts the capture in each Python that `tilefuzz capture` runs, then steps out of the way."""

import os
import sys
from pathlib import Path


def _start() -> None:
    if sys.version_info >= (3, 8) and "TILEFUZZ_CAPTURE" in os.environ:
        import tilefuzz_capture

        tilefuzz_capture.watch_imports()

    here = Path(__file__).parent
    sys.path[:] = [entry for entry in sys.path if Path(entry) != here]
    # This file hides the user's own of the same name.
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


_start()

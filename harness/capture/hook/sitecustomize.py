"""Starts the hooks in each Python that tilefuzz watches, then steps out of the way."""

import os
import sys
from pathlib import Path


def _start() -> None:
    if sys.version_info >= (3, 8) and "TILEFUZZ_SPOOL" in os.environ:
        # Their folder is about to leave the path.
        import tilefuzz_capture  # noqa: F401
        import tilefuzz_gpu  # noqa: F401
        import tilefuzz_hook

        tilefuzz_hook.watch_imports()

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

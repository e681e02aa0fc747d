"""Has Inductor compile in this process, and launch through Triton, where the hooks are."""

from __future__ import annotations

import sys

_SETTINGS = {
    "compile_threads": 1,
    "use_static_cuda_launcher": False,
    # A cached winner would hide the other configurations.
    "autotune_local_cache": False,
}


def install() -> None:
    config = sys.modules["torch._inductor.config"]
    for name, value in _SETTINGS.items():
        if hasattr(config, name):
            setattr(config, name, value)

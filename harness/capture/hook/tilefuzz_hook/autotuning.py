"""Has Triton's autotuner try every configuration, or as many as the user allows."""

from __future__ import annotations

import functools
import math
import os
import sys
from typing import Any

from .spool import SETTINGS, report_problem


def install() -> None:
    if os.environ.get("TRITON_INTERPRET", "0") != "0":
        report_problem("triton", "under TRITON_INTERPRET no kernel is compiled; unset it")
    tuner = sys.modules["triton.runtime.autotuner"].Autotuner
    prune, bench = tuner.prune_configs, tuner._bench

    @functools.wraps(prune)
    def prune_configs(self: Any, *args: Any, **kwargs: Any) -> Any:
        configs, most = list(prune(self, *args, **kwargs)), SETTINGS["configs"]
        if not 0 < most < len(configs):
            return configs
        name = getattr(self, "base_fn", self.fn).__name__
        report_problem(name, f"only {most} of its autotune configurations were tried", "choice")
        return configs[:most]

    @functools.wraps(bench)
    def timed(*args: Any, **kwargs: Any) -> Any:
        try:
            times = bench(*args, **kwargs)
        except Exception:
            # The failure is on record, and the configurations after it are still to be seen.
            if not SETTINGS["outlasts_failures"]:
                raise
            return [math.inf] * 3
        # The emulated GPU gives no times, so the first configuration that works wins.
        if isinstance(times, list):
            return [0.0 if math.isnan(time) else time for time in times]
        return 0.0 if isinstance(times, float) and math.isnan(times) else times

    tuner.prune_configs, tuner._bench = prune_configs, timed
    # A cached winner would hide the others, and the emulator's must not reach the user's cache.
    tuner.check_disk_cache = lambda self, key, configs, bench_all: bench_all()

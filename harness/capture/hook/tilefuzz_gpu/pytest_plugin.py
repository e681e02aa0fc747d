"""Lays what the emulator saw at the door of the test concerned, even if that caught the error.

PYTEST_DONT_REWRITE: it is imported before pytest could.
"""

from __future__ import annotations

import sys
from typing import Any, Generator

import pytest

from .reports import STATE, KernelError, NotEmulatedError, is_unemulated


def install() -> None:
    config: Any = sys.modules["_pytest.config"]
    config.default_plugins = (*config.default_plugins, __name__)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: Any) -> None:
    STATE.test, STATE.errors = item.nodeid, []


def _explains(errors: list[Exception], failure: Any) -> bool:
    """A test that got round what is not emulated, and then failed, has still failed."""
    lost_results = any(isinstance(each, NotEmulatedError) and each.is_of_launch for each in errors)
    return lost_results or is_unemulated(failure and failure.value)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    errors, STATE.errors = STATE.errors or [], []
    if call.when == "teardown":
        STATE.test, STATE.errors = "", None
    faults = [error for error in errors if isinstance(error, KernelError)]
    if errors and hasattr(report, "wasxfail"):
        del report.wasxfail
    if faults and not (report.failed and call.excinfo and call.excinfo.value in faults):
        report.outcome, report.longrepr = "failed", str(faults[0])
    elif errors and not faults and (not report.failed or _explains(errors, call.excinfo)):
        reason = " ".join(str(errors[0]).split())
        report.outcome = "skipped"
        report.longrepr = (item.location[0], (item.location[1] or 0) + 1, reason)

"""Runs each .mlir file here through tile-opt and FileCheck, found by --path."""

from typing import Any

import lit.formats  # type: ignore[import-not-found]

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

config.name = "tile"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = lit_config.params["scratch"]

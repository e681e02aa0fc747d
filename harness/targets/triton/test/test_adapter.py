"""Talks to the adapter as tilefuzz does, with the Triton of the Python that runs the tests."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Dict, NamedTuple

import pytest

ADAPTER = Path(os.environ["TILEFUZZ_BIN"]).parent / "share/tilefuzz/adapters/triton_adapter.py"

Message = Dict[str, Any]

COPY = """import triton
import triton.language as tl

print("noise from Python")
import os; os.write(1, b"noise from C\\n")

@triton.jit
def kernel(x, stride, out):
    lanes = tl.arange(0, 128)
    tl.store(out + lanes, tl.load(x + lanes * stride))
"""

LARGE_DOT = """import triton
import triton.language as tl

@triton.jit
def kernel(x, stride, out):
    rows, depth = tl.arange(0, 16), tl.arange(0, 4096)
    a = tl.load(x + rows[:, None] * 4096 + depth[None, :])
    b = tl.load(x + depth[:, None] * 16 + rows[None, :])
    tl.store(out + rows[:, None] * 16 + rows[None, :], tl.dot(a, b))
"""


def request(source: str = COPY, dtype: str = "fp32", **changes: Any) -> Message:
    return {
        "type": "compile",
        "language": "python",
        "source": source,
        "parameters": [
            {"name": "x", "type": f"*{dtype}", "divisible_by_16": True},
            {"name": "stride", "type": "i32", "equal_to_1": True},
            {"name": "out", "type": "*fp32", "divisible_by_16": True},
        ],
        "grid": [2, 1, 1],
        "warps": 1,
        "stages": 1,
        "ctas": 1,
        "assemble": False,
        "optimize_ptx": True,
        "emit": [],
        "skip": [],
        **changes,
    }


class Transcript(NamedTuple):
    #: By the name of the request, its answer and the places that were reported before it.
    answers: dict[str, Message]
    places: dict[str, list[str]]
    log: str


def converse(requests: dict[str, Message], *flags: str, **environment: str) -> Transcript:
    requests = {
        "hello": {"type": "hello", "protocol": 1, "arch": "sm_86", "shared_bytes": 99 * 1024},
        **requests,
    }
    worker = subprocess.run(
        [sys.executable, *flags, str(ADAPTER), "triton"],
        input="".join(json.dumps(message) + "\n" for message in requests.values()),
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=True,
    )
    transcript = Transcript({}, {name: [] for name in requests}, worker.stderr)
    for message in map(json.loads, worker.stdout.splitlines()):
        name = list(requests)[len(transcript.answers)]
        if message["type"] == "stage":
            transcript.places[name].append(f"{message['stage']}/{message['pass']}")
        else:
            transcript.answers[name] = message
    return transcript


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def transcript(home: Path) -> Transcript:
    return converse(
        {
            "ptx": request(emit=["ttgir"]),
            "broken": request(COPY.replace("tl.load", "tl.lode")),
            "optimized": request(assemble=True),
            "unoptimized": request(assemble=True, optimize_ptx=False),
            "uncoalesced": request(skip=["coalesce"]),
            "required": request(skip=["inliner", "convert_to_ttgpuir", "optimize_module"]),
            "large": request(LARGE_DOT, "fp16", warps=16),
        },
        HOME=str(home),
        TMPDIR=str(home),
        TRITON_CACHE_DIR=str(home / "cache"),
        TRITON_DEBUG="0",
    )


def test_the_identity_names_the_build_and_the_users_variables(transcript: Transcript) -> None:
    identity = transcript.answers["hello"]["identity"]
    assert {"library", "python_sources", "import_path", "ptxas", "ptxas_version"} <= set(identity)
    assert identity["TRITON_DEBUG"] == "0"
    assert "TRITON_CACHE_DIR" not in identity


def test_the_identity_holds_no_secret_and_no_variable_that_triton_does_not_read() -> None:
    identity = converse(
        {},
        TRITON_API_TOKEN="hunter2",
        TRITON_SERVER="hunter2",
        LLVM_MIRROR="hunter2",
        TRITON_REDIS_HOST="hunter2",
        TRITON_CACHE_MANAGER="hunter2:Cache",
        TRITON_LIBDEVICE_PATH="https://me:hunter2@example.invalid/libdevice.bc",
        PTXAS_OPTIONS="--token=hunter2",
        DISABLE_LLVM_OPT="disable-lsr",
        DISABLE_MMA_V3="1",
    ).answers["hello"]["identity"]
    assert "hunter2" not in json.dumps(identity)
    assert {name: value for name, value in identity.items() if name.isupper()} == {
        "DISABLE_LLVM_OPT": "disable-lsr",
        "DISABLE_MMA_V3": "1",
        "PTXAS_OPTIONS": "(set, but withheld)",
        "TRITON_LIBDEVICE_PATH": "(set, but withheld)",
    }


def test_the_stamp_changes_with_what_the_identity_leaves_out(tmp_path: Path) -> None:
    def stamp(**environment: str) -> str:
        return str(converse({}, **environment).answers["hello"]["stamp"])

    withheld = stamp(PTXAS_OPTIONS="--token=a")
    assert withheld
    assert stamp(PTXAS_OPTIONS="--token=a") == withheld
    assert stamp(PTXAS_OPTIONS="--token=b") != withheld
    just_written = tmp_path / "libdevice.bc"
    just_written.touch()
    assert stamp(TRITON_LIBDEVICE_PATH=str(just_written)) == ""


def test_the_variables_that_the_jit_reads_have_their_effect(tmp_path: Path) -> None:
    checked = request(COPY + '    tl.device_assert(tl.load(x) < 999, "far")\n')
    plain = converse({"ptx": checked}, TRITON_DEBUG="0")
    debug = converse({"ptx": checked}, TRITON_DEBUG="1", TRITON_KERNEL_DUMP="1", HOME=str(tmp_path))
    assert "__assertfail" not in plain.answers["ptx"]["artifact"]["ptx"]
    assert "__assertfail" in debug.answers["ptx"]["artifact"]["ptx"]
    assert list(tmp_path.glob(".triton/dump/*/kernel.ttgir"))


def test_prints_go_to_the_log(transcript: Transcript) -> None:
    assert "noise from Python" in transcript.log
    assert "noise from C" in transcript.log


@pytest.mark.usefixtures("transcript")
def test_no_file_is_left_in_the_home_the_cache_or_the_temporary_folder(home: Path) -> None:
    assert list(home.iterdir()) == []


def test_arguments_skip_constants_and_cover_every_param(transcript: Transcript) -> None:
    artifact = transcript.answers["ptx"]["artifact"]
    assert artifact["arguments"][:2] == [{"buffer": 0}, {"buffer": 2}]
    assert all("scratch" in argument for argument in artifact["arguments"][2:])
    assert len(artifact["arguments"]) == len(set(re.findall(r"_param_\d+", artifact["ptx"])))


def test_specialisation_lets_triton_vectorise(transcript: Transcript) -> None:
    assert "ld.global.v4" in transcript.answers["ptx"]["artifact"]["ptx"]


def test_each_pass_is_named_before_it_runs(transcript: Transcript) -> None:
    landmarks = ["frontend/", "ttir/inliner", "ttgir/coalesce", "llir/to_llvmir", "ptx/"]
    assert [place for place in transcript.places["ptx"] if place in landmarks] == landmarks


def optional_passes(answer: Message) -> list[str]:
    return [f"{entry['stage']}/{entry['pass']}" for entry in answer["optional_passes"]]


def test_optimisations_are_listed_once_each_and_in_order(transcript: Transcript) -> None:
    listed = optional_passes(transcript.answers["optimized"])
    landmarks = ["frontend/frontend", "ttir/combine", "ttgir/pipeline", "llir/optimize_module"]
    assert [place for place in listed if place in landmarks] == landmarks
    assert len({place.split("/")[1] for place in listed}) == len(listed)
    assert not {"ttir/inliner", "ttgir/convert_to_ttgpuir", "ttgir/fence_insertion"} & set(listed)


def test_with_texts_only_the_passes_that_changed_the_ir_are_listed(transcript: Transcript) -> None:
    listed = optional_passes(transcript.answers["ptx"])
    assert "ttgir/coalesce" in listed
    assert "ttgir/accelerate_matmul" not in listed


def test_blackwells_passes_are_listed_with_their_roles() -> None:
    hello = {"type": "hello", "protocol": 1, "arch": "sm_100", "shared_bytes": 227 * 1024}
    answer = converse({"hello": hello, "copy": request()}).answers["copy"]
    roles = {entry["pass"]: entry["role"] for entry in answer["optional_passes"]}
    for name in ("hoist_tmem_alloc", "optimize_tmem_layouts", "coalesce_async_copy"):
        assert roles[name] == "specific"
    for name in ("assign_latencies", "schedule_loops", "pipeline"):
        assert roles[name] == "pipeliner"
    assert roles["coalesce"] == roles["remove_layout_conversions"] == "layout"
    assert "warp_specialize" in roles
    assert not {"remove_tmem_tokens", "tma_lowering", "allocate_tensor_memory"} & roles.keys()


def test_a_skipped_pass_does_not_run(transcript: Transcript) -> None:
    assert "ttgir/coalesce" not in transcript.places["uncoalesced"]
    assert "ld.global.v4" not in transcript.answers["uncoalesced"]["artifact"]["ptx"]


def test_only_optimisations_can_be_skipped(transcript: Transcript) -> None:
    assert transcript.answers["required"]["type"] == "artifact"
    assert "ttgir/convert_to_ttgpuir" in transcript.places["required"]
    assert "llir/optimize_module" not in transcript.places["required"]


def test_only_the_texts_asked_for_are_sent(transcript: Transcript) -> None:
    assert list(transcript.answers["ptx"]["texts"]) == ["ttgir"]
    assert transcript.answers["optimized"]["texts"] == {}


def test_ptxas_runs_only_on_request_and_as_asked(transcript: Transcript) -> None:
    assert "cubin" not in transcript.answers["ptx"]["artifact"]
    assert "ptxas/" not in transcript.places["ptx"]
    optimized, plain = transcript.answers["optimized"], transcript.answers["unoptimized"]
    assert optimized["assemble_seconds"] > 0
    assert optimized["artifact"]["ptx"] == plain["artifact"]["ptx"]
    assert optimized["artifact"]["cubin"] != plain["artifact"]["cubin"]


def test_a_front_end_error_is_reported_by_its_cause(transcript: Transcript) -> None:
    assert transcript.answers["broken"]["verdict"] == "compile-error"
    assert "no attribute 'lode'" in transcript.answers["broken"]["message"]


def test_too_much_shared_memory_is_a_shortage(transcript: Transcript) -> None:
    assert transcript.answers["large"]["verdict"] == "resources"
    assert "sm_86 has 101376" in transcript.answers["large"]["message"]


def test_a_python_without_triton_is_an_error_that_says_what_to_do() -> None:
    answer = converse({}, "-S", "-E").answers["hello"]
    assert answer["type"] == "error"
    assert "--target triton:PYTHON" in answer["message"]


def test_a_ptxas_that_tells_its_version_but_assembles_nothing_is_an_error(tmp_path: Path) -> None:
    ptxas = tmp_path / "ptxas"
    ptxas.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "release 12.8, V12.8.93"\n')
    ptxas.chmod(0o700)
    hello = converse({}, TRITON_PTXAS_PATH=str(ptxas)).answers["hello"]
    assert hello["type"] == "error"
    assert "cannot assemble an empty kernel" in hello["message"]

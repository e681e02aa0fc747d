"""What the emulated GPU says that it is. Libraries choose their tiles by this."""

from __future__ import annotations

from dataclasses import dataclass

from tilefuzz_hook.spool import SETTINGS

_GPU = SETTINGS["gpu"]
ARCH: int = SETTINGS["arch"]
#: The bytes of shared memory that the driver keeps for each block.
_RESERVED = 1024


@dataclass(frozen=True)
class Properties:
    """With the names that `torch.cuda.get_device_properties` has."""

    name: str = f"{_GPU['model']} (tilefuzz emulator)"
    major: int = ARCH // 10
    minor: int = ARCH % 10
    multi_processor_count: int = _GPU["multiprocessors"]
    max_threads_per_multi_processor: int = _GPU["resident_threads"]
    shared_memory_per_block_optin: int = _GPU["shared_bytes"]
    shared_memory_per_multiprocessor: int = _GPU["shared_bytes"] + _RESERVED
    shared_memory_per_block: int = 48 << 10
    regs_per_multiprocessor: int = 1 << 16
    max_threads_per_block: int = 1024
    warp_size: int = 32
    total_memory: int = 80 << 30
    L2_cache_size: int = 50 << 20
    is_integrated: int = 0
    is_multi_gpu_board: int = 0
    gcnArchName: str = name  # noqa: N815
    uuid: str = "00000000-0000-0000-0000-000000000000"

    def resident_blocks(self, threads: int, shared_bytes: int) -> int:
        """At least as many as a real one would hold at once."""
        by_threads = self.max_threads_per_multi_processor // threads
        by_shared = self.shared_memory_per_multiprocessor // (shared_bytes + _RESERVED)
        return self.multi_processor_count * max(min(by_threads, by_shared, 32), 1)


PROPERTIES = Properties()

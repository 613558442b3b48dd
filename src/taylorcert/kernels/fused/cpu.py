"""What the CPU that we compile for can do."""

from functools import cache

import llvmlite.binding as llvm


@cache
def name_and_features() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def converts_float16() -> bool:
    """Whether the CPU does. If not, LLVM calls helper routines that are not linked."""
    return _has("f16c") or llvm.get_process_triple().startswith(("aarch64", "arm64"))


def has_avx512() -> bool:
    return _has("avx512f")


def _has(feature: str) -> bool:
    return f"+{feature}" in name_and_features()[1].split(",")

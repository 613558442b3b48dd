"""What the CPU that we compile for can do."""

from numba.core.registry import cpu_target


def converts_float16() -> bool:
    """Whether the CPU does. If not, LLVM calls helper routines that numba does not link."""
    return _has("f16c") or _target()[0].startswith(("aarch64", "arm64"))


def has_avx512() -> bool:
    return _has("avx512f")


def _has(feature: str) -> bool:
    return f"+{feature}" in _target()[2].split(",")


def _target() -> tuple[str, str, str]:
    """The platform, the CPU's name and its features."""
    return cpu_target.target_context.codegen().magic_tuple()

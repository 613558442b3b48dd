"""Asking Linux for huge pages under a large result, as NumPy does and torch does not.

Faulting in fresh memory 4 kB at a time takes longer than a kernel does to fill it.
"""

import ctypes
import mmap

# From here on glibc maps fresh memory for every allocation. Smaller ones reuse old pages.
WORTHWHILE_BYTES = 32 << 20


def advise(address: int, size: int) -> None:
    """A hint about the whole pages in this range. It changes no contents, and may be ignored."""
    if hasattr(mmap, "MADV_HUGEPAGE"):
        skipped = -address % mmap.PAGESIZE
        length = (size - skipped) // mmap.PAGESIZE * mmap.PAGESIZE
        start = ctypes.c_void_p(address + skipped)
        ctypes.CDLL(None).madvise(start, ctypes.c_size_t(length), mmap.MADV_HUGEPAGE)

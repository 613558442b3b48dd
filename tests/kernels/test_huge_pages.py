"""The hint that large torch results get."""

import re
from pathlib import Path

import pytest
import torch

import taylorcert as tc


def flags_of_mapping(address):
    pattern = r"(?ms)^([0-9a-f]+)-([0-9a-f]+) .*?^VmFlags:(.*?)$"
    for low, high, flags in re.findall(pattern, Path("/proc/self/smaps").read_text()):
        if int(low, 16) <= address < int(high, 16):
            return flags.split()
    raise LookupError(address)


@pytest.mark.skipif(not Path("/sys/kernel/mm/transparent_hugepage").exists(), reason="needs Linux")
def test_a_large_result_asks_for_huge_pages_and_is_an_ordinary_tensor():
    out = tc.taylor_softmax(torch.zeros(10_000, 1024))
    assert "hg" in flags_of_mapping(out[5000].data_ptr())
    assert (out == 1 / 1024).all()
    assert out.resize_(10_001, 1024)[9999, -1] == 1 / 1024

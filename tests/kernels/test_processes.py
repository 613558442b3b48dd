"""Threads, forks, the end of a process, and a compiler that is missing or broken."""

import os
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal
from processes import run_python
from torch.testing import assert_close

import taylorcert as tc
from taylorcert.kernels.fused import compiler, cpu, launch, plans
from taylorcert.torch import taylor_cross_entropy, threads

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
FORK = """
        import multiprocessing
        def survives_a_fork(job):
            child = multiprocessing.get_context("fork").Process(target=job, daemon=True)
            child.start()
            child.join(60)
            assert child.exitcode == 0
"""


@pytest.fixture
def eight_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(8)
    yield
    torch.set_num_threads(before)


def test_many_threads_at_once():
    arrays = np.random.default_rng(0).normal(size=(8, 600, 1000)).astype(np.float32)
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda x: tc.taylor_softmax(x, 22), arrays))
    assert_array_equal(together, [tc.taylor_softmax(x, 22) for x in arrays])


@pytest.mark.parametrize("shape", [(300, 1001), (3, 100_003), (9001, 7), (5, 41, 333)])
def test_eight_threads_give_the_bits_that_one_does(shape, eight_threads):
    x = torch.randn(shape, dtype=torch.float64, requires_grad=True)
    labels = torch.randint(shape[1], (shape[0], *shape[2:]))

    def results():
        p = tc.taylor_softmax(x, 8, 1, anchor=True)
        losses = taylor_cross_entropy(x, labels, order=8, label_smoothing=0.1, reduction="none")
        return p, losses, *torch.autograd.grad((p, losses), x, (x.detach(), losses.detach()))

    together = results()
    assert torch.get_num_threads() == 8
    torch.set_num_threads(1)
    assert threads.torch_team(1 << 30).threads == 1
    assert_close(together, results(), rtol=0, atol=0)


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="needs Linux")
def test_torch_keeps_its_threads(eight_threads):
    x, other, seen = torch.randn(64, 1000), torch.randn(1 << 20), []
    for _ in range(20):
        tc.taylor_softmax(x), other + 1
        seen.append(set(os.listdir("/proc/self/task")))
    assert not set().union(*seen[2:]) - seen[1]


def test_decoding_compiles_few_kernels():
    plans.plan.cache_clear()
    with mock.patch.object(compiler, "compiled", wraps=compiler.compiled) as compiled:
        for length in range(1, 201):
            x = torch.randn(8, 12, length, requires_grad=True)
            tc.taylor_softmax(x, 8, where=torch.arange(length) != 3).sum().backward()
    assert len({each.args for each in compiled.call_args_list}) <= 6


@needs_fork
@pytest.mark.parametrize(
    ("before", "child"),
    [
        ("numpy_call()", "numpy_call"),
        ("import torch; numpy_call()", "lambda: torch.ones(1 << 20).exp()"),
        ("import torch; x = torch.ones(999, 999).exp()", "lambda: torch_call(x)"),
        ("import torch; x = torch.ones(999, 999); torch_call(x)", "lambda: torch_call(x)"),
    ],
)
def test_a_forked_child_computes(before, child):
    run_python(f"""{FORK}
        def numpy_call():
            import numpy as np, taylorcert as tc
            assert tc.taylor_softmax(np.ones((1024, 1024))).sum() == 1024
        def torch_call(x):
            import taylorcert as tc
            assert abs(tc.taylor_softmax(x)[-1, -1] * 999 - 1) < 1e-6
        {before}
        survives_a_fork({child})
    """)


@needs_fork
@pytest.mark.parametrize("work", ["tc.taylor_softmax(x, n)", "llvm.parse_assembly(text)"])
def test_a_fork_while_another_thread_compiles(work):
    run_python(f"""{FORK}
        import threading, time, llvmlite.binding as llvm, numpy as np, taylorcert as tc
        x = np.ones((64, 64), "f4")
        text = "".join(f"@g{{k}} = global i8 0\\n" for k in range(50_000))
        tc.taylor_softmax(x)
        threading.Thread(target=lambda: [{work} for n in range(44, 66, 2)]).start()
        for _ in range(3):
            time.sleep(0.03)
            survives_a_fork(lambda: tc.taylor_softmax(x, 4))
    """)


@pytest.mark.parametrize("before", ["pass", "tc.taylor_softmax(x)"])
def test_a_call_after_the_main_thread_has_returned(before):
    printed = run_python(f"""
        import threading, numpy as np, taylorcert as tc
        x = np.ones((1024, 1024), "f4")
        {before}
        def late():
            threading.main_thread().join()
            print(tc.taylor_softmax(x).sum())
        threading.Thread(target=late).start()
    """)
    assert printed == "1024.0\n"


@pytest.mark.parametrize(
    ("prelude", "environment", "is_compiled"),
    [
        ("sys.modules['torch'] = type(sys)('half imported')", {}, True),
        ("sys.modules['llvmlite'] = None", {}, False),
        ("import llvmlite.binding as llvm; del llvm.create_pass_builder", {}, False),
        ("import llvmlite.binding as llvm; llvm.ffi = None", {}, True),
        ("pass", {"TAYLORCERT_PORTABLE": "1"}, False),
    ],
)
def test_whatever_is_missing_something_serves(prelude, environment, is_compiled):
    code = f"""
        import os, sys
        {prelude}
        import taylorcert as tc
        from taylorcert.kernels.fused import loading
        assert tc.taylor_softmax([[1] * 256] * 256, order=8)[0, 0] == 1 / 256
        assert bool(loading.compiler()) == {is_compiled}
        assert not {{"sympy", "flint", "jax"}} & set(sys.modules)
        loading._before_fork(), loading._after_fork()
    """
    run_python(code, **environment)


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (torch._C, "_are_functorch_transforms_active"),
        (torch._C, "_len_torch_dispatch_stack"),
        (torch.autograd.forward_ad, "_current_level"),
    ],
)
def test_without_a_private_name_of_torch(owner, name, monkeypatch):
    x, labels = torch.randn(5, 7), torch.arange(5)
    expected = tc.taylor_softmax(x), taylor_cross_entropy(x, labels)
    monkeypatch.delattr(owner, name)
    monkeypatch.setattr(launch, "run", None)
    assert_close((tc.taylor_softmax(x), taylor_cross_entropy(x, labels)), expected)


def test_float16_on_a_cpu_that_cannot_convert_it(monkeypatch):
    monkeypatch.setattr(cpu, "name_and_features", lambda: ("generic", ""))
    plans.plan.cache_clear()
    x = torch.randn(4, 5)
    target = x.softmax(1).half()
    got = taylor_cross_entropy(x, target, order=6)
    assert_close(got, taylor_cross_entropy(x, target.float(), order=6))
    assert tc.softmax(np.ones(4, np.float16)).tolist() == [0.25] * 4


def test_a_compiler_that_fails_later(monkeypatch):
    monkeypatch.setattr(compiler, "compiled", mock.Mock(side_effect=OSError("cannot map memory")))
    assert tc.taylor_softmax(np.zeros(4), mask_below=-123.0).tolist() == [0.25] * 4
    assert compiler.compiled.called

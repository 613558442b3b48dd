"""A function that crashes, hangs or ends its process refutes `runs`, and the audit lives on."""

import ctypes
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import jax.numpy as jnp
import numpy as np
import pytest
import torch

from taylorcert import audit
from taylorcert.audit.subjects import isolation

AUDITS = {
    "exp": lambda function, **options: audit.exp(function, "float16", **options),
    "softmax": audit.softmax,
}
DEATHS = [
    (lambda: os._exit(0), "ends the process, with exit status 0"),
    (lambda: sys.exit(0), "raises SystemExit"),
    (lambda: ctypes.string_at(0), "crashes"),
    (lambda: time.sleep(1000), "hangs"),
]


def right(x):
    """exp of a vector, and softmax of a matrix."""
    z = x.astype(np.float64)
    w = np.exp(z - z.max(-1, keepdims=True) if x.ndim == 2 else z)
    return (w / w.sum(-1, keepdims=True) if x.ndim == 2 else w).astype(x.dtype)


@pytest.mark.parametrize("name", AUDITS)
@pytest.mark.parametrize(("die", "words"), DEATHS)
def test_a_late_death_refutes_runs(name, die, words):
    timeout = 1 if words == "hangs" else None
    report = AUDITS[name](lambda x: die() if np.isnan(x).any() else right(x), timeout=timeout)
    assert not report and words in report["runs"].detail
    assert "nan" in report["runs"].counterexample["x"]


@pytest.mark.parametrize("name", AUDITS)
def test_a_death_at_the_first_call_refutes_runs(name):
    assert "ends the process" in AUDITS[name](lambda x: os._exit(0))["runs"].detail


def test_of_a_function_that_forks_only_the_first_process_is_heard():
    def forking(x):
        if child := os.fork():
            os.waitpid(child, 0)
            return right(x)
        return -right(x)

    assert audit.exp(forking, "float16", (1, 1), framework="numpy")


def test_a_function_may_close_its_output():
    assert audit.exp(lambda x: sys.stdout.close() or right(x), "float16", (0, 1))


def test_an_exception_without_a_text_refutes_runs():
    class Mute(Exception):
        __str__ = None

    def raises(x):
        raise Mute

    assert audit.exp(raises, "float16", framework="numpy")["runs"].detail == "it raises Mute"


def test_a_slow_start_is_no_hang():
    waits = iter([0.6])

    def warming_up(x):
        time.sleep(next(waits, 0))
        return right(x)

    assert audit.exp(warming_up, "float16", (1, 1), timeout=0.5)


def test_a_hang_on_several_cores_is_waited_for_once():
    def hangs(x):
        return time.sleep(1000) if x.max() > 1.04 else right(x)

    report = audit.exp(hangs, "float32", (1, 1.5), timeout=1, threads=3)
    assert "hangs" in report["runs"].detail and not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [("def f(x):\n    os._exit(0)", 1, "refuted    runs"), ("os._exit(0)", 2, "cannot load")],
)
def test_the_command_never_exits_with_0_for_a_function_that_does(tmp_path, source, status, words):
    (tmp_path / "mine.py").write_text(f"import os\n{source}\n")
    command = [sys.executable, "-m", "taylorcert", "audit", "softmax", f"{tmp_path}/mine.py:f"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status and words in done.stdout + done.stderr


def test_jax_is_audited_after_it_has_started_its_threads():
    jnp.ones(3).sum().block_until_ready()
    report = audit.exp(lambda x: os._exit(0) if x.max() > 9 else jnp.exp(x), "float16", (0, 10))
    assert "ends the process" in report["runs"].detail and "jax" in report.call


def test_torch_is_audited_after_it_has_started_its_threads():
    torch.ones(2**20).exp()
    assert audit.exp(torch.exp, "float32", (1, 1.1), max_ulp=2, max_descent=1)


def test_a_function_that_no_process_can_take_runs_here_and_says_so():
    lock = threading.Lock()

    def locked(x):
        with lock:
            return jnp.exp(x)

    report = audit.exp(locked, "float16", (0, 1))
    assert report and "in this process" in report.call


def test_without_fork(monkeypatch):
    monkeypatch.setattr(isolation, "CAN_FORK", False)
    report = audit.exp(lambda x: right(x), "float16", max_ulp=0.5)
    assert report and report.call == "on numpy arrays of float16"


def test_audits_run_side_by_side():
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda _: audit.exp(right, "float16", max_ulp=0.5), range(3)))

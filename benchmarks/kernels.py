"""The float functions beside torch.compile, jax.jit, torch and SciPy, on equal threads.

Usage: python benchmarks/kernels.py [taylor|anchored|loss|softmax|corners|startup…]
"""

import math
import subprocess
import sys
from functools import partial
from itertools import product
from unittest import mock

import jax
import jax.numpy as jnp
import scipy.special
import torch
import torch.nn.functional as F
from harness import best_process, best_times, duration, print_table, ratio, summarise

import taylorcert as tc
from taylorcert.kernels.fused import launch
from taylorcert.torch import taylor_cross_entropy

SHAPES = [(32, 10), (100000, 10), (256, 1000), (4096, 1024), (64, 50257)]
OTHER_SHAPES = [(9, 211), (250000, 5), (15000, 77), (2, 400000), (30000, 1500)]  # Never tuned on.
ORDERS = (2, 8)


def horner(x, order):
    result = x * (1 / math.factorial(order)) + 1 / math.factorial(order - 1)
    for k in range(order - 2, -1, -1):
        result = result * x + 1 / math.factorial(k)
    return result


def horner_softmax(x, order, axis=-1):
    weights = horner(x, order)
    return weights / weights.sum(axis, keepdims=True)


def horner_loss(x, labels, order):
    weights = horner(x, order)
    return (weights.sum(1).log() - weights.gather(1, labels[:, None])[:, 0].log()).mean()


def logits(shape, dtype=torch.float32):
    return (3 * torch.randn(shape, generator=torch.Generator().manual_seed(0))).to(dtype)


def compiled(function, **fixed):
    torch.compiler.reset()
    return torch.compile(partial(function, **fixed), dynamic=False)


def race(*calls):
    for call in calls:
        call()
    # The pause lets one library's idle threads stop spinning before the next is timed.
    return best_times(*calls, seconds=0.25, rounds=5, pause=0.02)


def taylor():
    def case(shape, order):
        x = logits(shape)
        array, on_jax = x.numpy(), jnp.asarray(x.numpy())
        by_torch = compiled(horner_softmax, order=order)
        jitted = [jax.jit(partial(f, order=order)) for f in (tc.taylor_softmax, horner_softmax)]
        torch.testing.assert_close(tc.taylor_softmax(x, order), by_torch(x), rtol=1e-4, atol=1e-6)
        return race(
            lambda: tc.taylor_softmax(array, order),
            lambda: tc.taylor_softmax(x, order),
            *(lambda f=f: f(on_jax).block_until_ready() for f in jitted),
            lambda: by_torch(x),
            array.copy,
        )

    cases = list(product(SHAPES + OTHER_SHAPES, ORDERS))
    times = [case(*each) for each in cases]
    header = [
        "shape",
        "order",
        "ours: NumPy",
        "ours: torch",
        "ours: JAX",
        "jax.jit",
        "torch.compile",
        "a copy",
    ]
    print_table("taylor_softmax", header, timed_rows(cases, times))
    for column, kind in enumerate(("NumPy", "torch")):
        ratios = (min(each[3:5]) / each[column] for each in times)
        summarise(f"`taylor_softmax`, {kind}", "the faster compiled Horner", ratios)
    summarise("`taylor_softmax`, JAX", "Horner under `jax.jit`", (t[3] / t[2] for t in times))


def timed_rows(cases, times):
    return ([*labels, *map(duration, each)] for labels, each in zip(cases, times, strict=True))


def anchored():
    shapes = [(100, 100), *SHAPES[1:], (12288, 64), *OTHER_SHAPES[1:]]
    times = [
        race(partial(tc.taylor_softmax, x, 8, anchor=True), partial(torch.softmax, x, -1))
        for x in map(logits, shapes)
    ]
    rows = timed_rows(zip(shapes), times)
    print_table("The anchored form at order 8", ["shape", "ours", "torch.softmax"], rows)
    summarise("anchored softmax, order 8", "`torch.softmax`", (b / a for a, b in times))


def backward(loss, x, *arguments, **options):
    def step():
        x.grad = None
        loss(x, *arguments, **options).backward()

    return step


def loss():
    def case(shape):
        x, labels = logits(shape).requires_grad_(), torch.randint(shape[1], shape[:1])
        ours = backward(taylor_cross_entropy, x, labels, order=4)

        def portably():
            with mock.patch.object(launch, "run", lambda *arguments: None):
                ours()

        by_torch = backward(compiled(horner_loss, order=4), x, labels)
        return race(ours, by_torch, backward(F.cross_entropy, x, labels), portably)

    shapes = SHAPES + OTHER_SHAPES
    times = [case(shape) for shape in shapes]
    header = ["shape", "ours", "torch.compile", "F.cross_entropy", "ours: portable"]
    print_table("The loss at order 4, forward and backward", header, timed_rows(zip(shapes), times))
    summarise("the loss", "`F.cross_entropy`", (t[2] / t[0] for t in times))
    summarise("the loss", "its formula under `torch.compile`", (t[1] / t[0] for t in times))
    summarise("the loss, portable kernels", "`F.cross_entropy`", (t[2] / t[3] for t in times))


def softmax():
    def gain(shape, name):
        x = logits(shape).numpy()
        ours, peer = race(*(partial(getattr(each, name), x, -1) for each in (tc, scipy.special)))
        return peer / ours

    cases = product(SHAPES + OTHER_SHAPES, ("softmax", "log_softmax"))
    summarise("`softmax` and `log_softmax`", "SciPy", (gain(*each) for each in cases))


def corner_cases():
    """(label, ours, peer) at order 4. The peer is compiled Horner unless the label names one."""
    x = logits((2000, 777))
    for label, y, axis in [
        ("axis 0", x, 0),
        ("(8, 21, 96, 96), axis 1", logits((8, 21, 96, 96)), 1),
        ("(500000, 3), axis 0", logits((500000, 3)), 0),
        ("one row of 4,000,000", logits((4000000,)), 0),
        ("transposed", x.T, -1),
        ("every other column", x[:, ::2], -1),
        *((str(t)[6:], x.to(t), -1) for t in (torch.float16, torch.bfloat16, torch.float64)),
    ]:
        peer = compiled(horner_softmax, order=4, axis=axis)
        yield label, partial(tc.taylor_softmax, y, 4, axis), partial(peer, y)
    scores, causal = logits((24, 256, 256)), torch.ones(256, 256, dtype=torch.bool).tril()
    peer = compiled(lambda x: (w := horner(x, 4) * causal) / w.sum(-1, keepdim=True))
    yield "causal `where`", partial(tc.taylor_softmax, scores, 4, -1, causal), partial(peer, scores)
    peer = compiled(horner_softmax, order=32)
    yield "order 32", partial(tc.taylor_softmax, x, 32), partial(peer, x)
    peer = compiled(lambda x: horner_softmax(x, 4).log())
    yield "log_taylor_softmax", partial(tc.log_taylor_softmax, x, 4), partial(peer, x)
    yield "taylor_exp", partial(tc.taylor_exp, x, 4), partial(compiled(horner, order=4), x)
    leaf, labels = x.clone().requires_grad_(), torch.randint(777, (2000,))
    yield (
        "softmax and its backward pass",
        *(
            partial(lambda f: torch.autograd.grad(f(leaf), leaf, x), f)
            for f in (partial(tc.taylor_softmax, order=4), compiled(horner_softmax, order=4))
        ),
    )
    ordinary = partial(backward, F.cross_entropy, leaf)
    ours = partial(backward, taylor_cross_entropy, leaf, order=4)
    for label, target, options in [
        ("label smoothing", labels, {"label_smoothing": 0.1}),
        ("probability targets", x.softmax(1), {}),
    ]:
        yield f"{label}; F.cross_entropy", ours(target, **options), ordinary(target, **options)
    inside = compiled(tc.taylor_softmax, order=4), torch.compile(partial(horner_softmax, order=4))
    yield "ours inside torch.compile", *(partial(f, x) for f in inside)
    inside = compiled(taylor_cross_entropy, order=4), torch.compile(partial(horner_loss, order=4))
    yield "our loss inside torch.compile", *(backward(f, leaf, labels) for f in inside)


def corners():
    def case(label, *calls):
        ours, peer = race(*calls)
        return label, duration(ours), duration(peer), ratio(peer / ours)

    rows = (case(*each) for each in corner_cases())
    print_table("Other axes, dtypes and masks", ["case", "ours", "peer", "peer ÷ ours"], rows)


_DECODE = """
import time, torch, taylorcert as tc
start = time.perf_counter()
for length in range(1, 201):
    x = torch.ones(8, 12, length, requires_grad=True)
    tc.taylor_softmax(x, 8, where=torch.arange(length) != 3).sum().backward()
print(time.perf_counter() - start)
"""


def startup():
    prepare = "import numpy as np; x = np.ones((32, 1024), 'f4')"
    _, before = best_process(sys.executable, "-c", prepare)
    call = "; import taylorcert as tc; tc.taylor_softmax(x, 4)"
    seconds, after = best_process(sys.executable, "-c", prepare + call)
    decoding = float(subprocess.check_output([sys.executable, "-c", _DECODE]))
    rows = [
        [
            "a whole process that makes one call",
            f"{duration(seconds)}, and {after - before:.0f} MB",
        ],
        ["decoding: rows of 1 to 200, with a mask and gradients", duration(decoding)],
    ]
    print_table("With compilation", ["work", "cost"], rows)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (taylor, anchored, loss, softmax, corners, startup)}
    for name in sys.argv[1:] or parts:
        parts[name]()

"""The float functions beside torch.compile, jax.jit, the copied loop and SciPy, on equal threads.

Usage: python benchmarks/kernels.py [taylor|loss|softmax|corners|startup…] [--other-shapes]
"""

import math
import sys
from functools import partial
from statistics import geometric_mean

import jax
import jax.numpy as jnp
import scipy.special
import torch
import torch.nn.functional as F
from harness import SHAPES, best_process, best_times, duration, print_table, ratio

import taylorcert as tc
from taylorcert.torch import taylor_cross_entropy

OTHER_SHAPES = [(7, 129), (300000, 3), (20000, 47), (1500, 197), (3, 262144), (40960, 1024)]
ORDERS = (2, 4, 8)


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


def copied_loop(x, order):
    weights = torch.ones_like(x)
    for i in range(1, order + 1):
        weights = weights + x.pow(i) / math.factorial(i)
    return weights / weights.sum(-1, keepdim=True)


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


def report(title, header, cases):
    """Each case is (labels, times, ratios). A last row gives the geometric mean of the ratios."""
    cases = list(cases)
    rows = [
        [*labels, *map(duration, times), *map(ratio, ratios)] for labels, times, ratios in cases
    ]
    means = [ratio(geometric_mean(each)) for each in zip(*(c[2] for c in cases), strict=True)]
    print_table(title, header, [*rows, ["mean", *[""] * (len(header) - len(means) - 1), *means]])


def taylor(shapes):
    def case(shape, order):
        x = logits(shape)
        array, on_jax = x.numpy(), jnp.asarray(x.numpy())
        by_torch = compiled(horner_softmax, order=order)
        by_jax = jax.jit(partial(horner_softmax, order=order))
        torch.testing.assert_close(tc.taylor_softmax(x, order), by_torch(x), rtol=1e-4, atol=1e-6)
        times = on_array, on_tensor, *peers, loop, copy = race(
            lambda: tc.taylor_softmax(array, order),
            lambda: tc.taylor_softmax(x, order),
            lambda: by_torch(x),
            lambda: by_jax(on_jax).block_until_ready(),
            lambda: copied_loop(x, order),
            array.copy,
        )
        ratios = min(peers) / on_array, min(peers) / on_tensor, loop / on_tensor, on_array / copy
        return (shape, order), times, ratios

    header = "shape,order,ours: NumPy,ours: torch,torch.compile,jax.jit,copied loop,copy,"
    header += "peer ÷ NumPy,peer ÷ torch,loop ÷ torch,NumPy ÷ copy"
    report("taylor_softmax", header.split(","), (case(s, n) for s in shapes for n in ORDERS))


def backward(loss, x, *arguments, **options):
    def step():
        x.grad = None
        loss(x, *arguments, **options).backward()

    return step


def loss(shapes):
    def case(shape, order):
        x, labels = logits(shape).requires_grad_(), torch.randint(shape[1], shape[:1])
        times = ours, *peers = race(
            backward(taylor_cross_entropy, x, labels, order=order),
            backward(compiled(horner_loss, order=order), x, labels),
            backward(F.cross_entropy, x, labels),
        )
        return (shape, order), times, [peer / ours for peer in peers]

    header = [
        "shape",
        "order",
        "ours",
        "torch.compile",
        "F.cross_entropy",
        "compile ÷ ours",
        "F ÷ ours",
    ]
    cases = (case(s, n) for s in shapes for n in ORDERS)
    report("taylor_cross_entropy, forward and backward", header, cases)


def softmax(shapes):
    def case(shape, name):
        x = logits(shape).numpy()
        ours, peer = race(*(partial(getattr(each, name), x, -1) for each in (tc, scipy.special)))
        return (shape, name), (ours, peer), [peer / ours]

    cases = (case(s, name) for s in shapes for name in ("softmax", "log_softmax"))
    report("softmax and log_softmax", ["shape", "function", "ours", "SciPy", "SciPy ÷ ours"], cases)


class Idle(torch.autograd.Function):
    """The least that a loss written in Python can cost."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.empty(())

    @staticmethod
    def backward(ctx, upstream):
        return torch.empty_like(*ctx.saved_tensors)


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
    tiny = logits((32, 10)).requires_grad_()
    idle, ordinary = backward(Idle.apply, tiny), backward(F.cross_entropy, tiny, labels[:32] % 10)
    yield "a Python loss that does nothing, (32, 10); F.cross_entropy", idle, ordinary
    on_jax = jnp.asarray(x.numpy())
    jitted = (jax.jit(partial(f, order=4)) for f in (tc.taylor_softmax, horner_softmax))
    yield "JAX array; jax.jit", *(lambda f=f: f(on_jax).block_until_ready() for f in jitted)


def corners(shapes):
    def case(label, *calls):
        ours, peer = race(*calls)
        return label, duration(ours), duration(peer), ratio(peer / ours)

    rows = (case(*each) for each in corner_cases())
    print_table("Other axes, dtypes and masks", ["case", "ours", "peer", "peer ÷ ours"], rows)


def startup(shapes):
    prepare = "import numpy as np; x = np.ones(({}, 1024), 'f4')"
    call = "; import taylorcert as tc; tc.taylor_softmax(x, 4)"

    def best(code):
        return best_process(sys.executable, "-c", code)

    rows = []
    for count in (32, 102400):
        (_, before), (seconds, after) = (
            best(prepare.format(count)),
            best(prepare.format(count) + call),
        )
        rows.append(
            [(count, 1024), duration(seconds), f"{count / 256:.0f} MB", f"{after - before:.0f} MB"]
        )
    header = ["shape", "whole process", "output", "peak memory beyond the input"]
    print_table("First call in a new process", header, rows)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (taylor, loss, softmax, corners, startup)}
    names = [each for each in sys.argv[1:] if each != "--other-shapes"]
    for name in names or parts:
        parts[name](OTHER_SHAPES if "--other-shapes" in sys.argv else SHAPES)

"""Compilers, exporters, vmap and autocast."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from processes import run_python
from programs import require
from torch.testing import assert_close

import taylorcert as tc
import taylorcert.jax as on_jax
from taylorcert.kernels.jobs import Job
from taylorcert.torch import (
    LogTaylorSoftmax,
    TaylorCrossEntropyLoss,
    TaylorSoftmax,
    routes,
    taylor_cross_entropy,
)

X = torch.randn(6, 9, generator=torch.Generator().manual_seed(0)) * 4
X[0, 0], X[1, 1] = -torch.inf, 1e30
LABELS = torch.tensor([3, 1, -100, 0, 8, 2])


def everything(x):
    finite = x.clamp(-9, 9)
    return (
        tc.softmax(x),
        tc.log_softmax(finite, axis=0),
        tc.taylor_exp(finite, 4),
        TaylorSoftmax(order=8, monotone=True)(x),
        TaylorSoftmax(order=8, anchor=True, mask_below=-50.1)(x),
        LogTaylorSoftmax(0)(finite, where=finite < 100),
        taylor_cross_entropy(x, LABELS, order=4, label_smoothing=0.1, margin=0.5),
    )


def values_and_gradient(function):
    x = X.clone().requires_grad_()
    values = function(x)
    return values, torch.autograd.grad(sum((each * each).sum() for each in values), x)


def test_torch_compile_takes_the_whole_graph():
    require("g++")
    compiled = torch.compile(everything, fullgraph=True)
    assert_close(values_and_gradient(compiled), values_and_gradient(everything))


@pytest.mark.parametrize("route", ["operators", "portable"])
def test_compiled_code_meets_nan_huge_logits_odd_strides_and_bad_labels(route, monkeypatch):
    def hard(x):
        x = (x.double() * torch.tensor([1, 1e200, 1, 1, 1, 1], dtype=torch.float64)[:, None]).T
        return (
            tc.taylor_softmax(x[::2], 8, axis=0),
            taylor_cross_entropy(x.T, LABELS, order=8, reduction="none"),
            taylor_cross_entropy(x.T[2:], LABELS[2:], weight=torch.arange(9.0)),
        )

    expected = values_and_gradient(hard)
    if route == "portable":  # As on a GPU.
        monkeypatch.setattr(routes, "is_plain_on_cpu", lambda tensor: False)
    torch.compiler.reset()
    options = {"fullgraph": True, "backend": "aot_eager"}
    with torch.profiler.profile() as profile:
        assert_close(values_and_gradient(torch.compile(hard, **options)), expected)
    used = {event.name for event in profile.events() if event.name.startswith("taylorcert::")}
    assert len(used) == (1 if route == "operators" else 0)
    assert torch.compile(taylor_cross_entropy, **options)(X, LABELS + 7).isnan()


def test_the_operators_keep_their_promises_to_the_compiler():
    for x, job in [(X[2:].T, Job("softmax", 0, 4)), (X[2:].T[::2], Job("taylor_exp", None, 4))]:
        torch.library.opcheck(torch.ops.taylorcert.run, ([x], "x", *job))
    x, labels = X[2:].reshape(2, 9, 2).permute(2, 1, 0), LABELS[2:].reshape(2, 2)
    torch.library.opcheck(torch.ops.taylorcert.run, ([x, labels], "x labels", *Job("loss", 1, 4)))


def test_saved_tensors_may_come_back_with_other_strides():
    torch.manual_seed(0)
    x, labels = torch.randn(5, 3, 20, requires_grad=True), torch.randint(20, (3, 5))
    expected = torch.autograd.grad(taylor_cross_entropy(x.permute(1, 2, 0).contiguous(), labels), x)
    with torch.autograd.graph.saved_tensors_hooks(torch.Tensor.contiguous, lambda saved: saved):
        value = taylor_cross_entropy(x.permute(1, 2, 0), labels)
    assert_close(torch.autograd.grad(value, x), expected)


def test_lazy_tensors_are_not_read_as_memory():
    x = X[2:].clone().requires_grad_()
    tc.taylor_softmax(x).sgn().sum().backward()  # Its gradient is a zero that has no memory.
    assert not x.grad.any()
    negated = torch.complex(X[2:], X[2:]).conj().imag
    assert_close(tc.taylor_softmax(negated), tc.taylor_softmax(-X[2:]))


def test_a_tensor_stays_resizable():
    x = X.clone()
    taylor_cross_entropy(x, LABELS) + tc.taylor_softmax(x, 64)
    assert x.untyped_storage().resizable()


def test_torch_compile_with_dynamic_shapes_as_the_very_first_call():
    run_python("""
        import torch, taylorcert as tc
        f = torch.compile(
            lambda x: tc.taylor_softmax(x, 4), fullgraph=True, backend="eager", dynamic=True
        )
        for width in (3, 5):
            torch.testing.assert_close(f(torch.ones(2, width)), torch.full((2, width), 1 / width))
    """)


def test_torch_vmap_and_per_sample_gradients():
    assert_close(torch.vmap(tc.taylor_softmax)(X), tc.taylor_softmax(X))
    per_sample = torch.vmap(torch.func.grad(taylor_cross_entropy))(X[3:], LABELS[3:])
    x = X[3:].clone().requires_grad_()
    taylor_cross_entropy(x, LABELS[3:], reduction="sum").backward()
    assert_close(per_sample, x.grad)


def test_a_gradient_passes_through_vmap():
    def squares(function):
        return values_and_gradient(lambda x: [function(x)])

    assert_close(squares(torch.vmap(tc.taylor_softmax)), squares(tc.taylor_softmax))


def test_export_and_meta_tensors():
    exported = torch.export.export(TaylorSoftmax(order=4), (torch.zeros_like(X),))
    assert "ops.taylorcert" not in exported.graph_module.code
    assert_close(exported.module()(X), tc.taylor_softmax(X, 4))
    assert tc.taylor_softmax(X.to("meta")).device.type == "meta"
    assert taylor_cross_entropy(X.to("meta").half(), LABELS.to("meta")).device.type == "meta"


def test_autocast():
    layer = torch.nn.Linear(9, 9)
    with torch.autocast("cpu", torch.bfloat16):
        logits = layer(X.clamp(-9, 9))
        p, value = tc.taylor_softmax(logits), taylor_cross_entropy(logits, LABELS)
    assert (p.dtype, value.dtype) == (torch.bfloat16, torch.float32)
    assert_close(value, taylor_cross_entropy(logits.float(), LABELS))
    value.backward()
    assert layer.weight.grad.isfinite().all()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_result_may_be_changed_in_place(dtype):
    x = X[2:].to(dtype).requires_grad_()
    tc.taylor_softmax(x).mul_(2)[:, 0].sum().backward()
    assert_close(x.grad, 2 * torch.autograd.grad(tc.taylor_softmax(x)[:, 0].sum(), x)[0])


def test_jax_jit_grad_and_vmap():
    x = jnp.asarray(X.numpy())
    function = jax.jit(jax.vmap(jax.grad(lambda row: tc.taylor_softmax(row, 8, monotone=True)[2])))
    tensor = X.clone().requires_grad_()
    tc.taylor_softmax(tensor, 8, monotone=True)[:, 2].sum().backward()
    assert isinstance(tc.taylor_softmax(x), jax.Array)
    assert_allclose(function(x), tensor.grad, rtol=1e-4, atol=1e-8)


@pytest.mark.filterwarnings("ignore")
def test_fx_and_jit():
    for module, others in [(TaylorSoftmax(order=4), ()), (TaylorCrossEntropyLoss(), (LABELS,))]:
        assert_close(torch.fx.symbolic_trace(module)(X, *others), module(X, *others))
        traced = torch.jit.trace(module, (torch.zeros_like(X), *others))
        assert_close(traced(X, *others), module(X, *others))
        with pytest.raises(tc.InputError, match="cannot be scripted"):
            torch.jit.script(module)
    with pytest.raises(tc.InputError, match=r"fx\.wrap"):
        torch.fx.symbolic_trace(lambda x: tc.softmax(x))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("module", "most_nodes"),
    [
        (TaylorSoftmax(), 50),
        (LogTaylorSoftmax(order=8), 120),
        (TaylorSoftmax(order=8, anchor=True), 70),
    ],
    ids=str,
)
def test_onnxruntime_runs_a_small_graph_on_any_shape(module, most_nodes):
    import onnxruntime

    shapes = [{0: "rows", 1: "classes"}]
    model = torch.onnx.export(module.eval(), (torch.ones(2, 3),), dynamic_shapes=shapes).model_proto
    assert len(model.graph.node) <= most_nodes
    session = onnxruntime.InferenceSession(model.SerializeToString())
    (got,) = session.run(None, {session.get_inputs()[0].name: X.numpy()})
    assert_allclose(got, module(X), rtol=1e-5, atol=1e-6)


def test_jax_with_strict_promotion():
    with jax.numpy_rank_promotion("raise"), jax.numpy_dtype_promotion("strict"):
        x, keep = jnp.ones((2, 3), jnp.bfloat16), jnp.array([True, False, True])
        assert tc.taylor_softmax(x, where=keep).tolist() == [[0.5, 0, 0.5]] * 2
        assert jax.grad(lambda x: tc.log_taylor_softmax(x, anchor=True)[0, 0])(x).shape == (2, 3)


def test_second_derivatives_through_a_graph_that_dynamo_captured():
    def curvature(function):
        x = X[2:].double().requires_grad_()
        (gradient,) = torch.autograd.grad(function(x), x, create_graph=True)
        return torch.autograd.grad((gradient * gradient).sum(), x)[0]

    def function(x):
        return taylor_cross_entropy(x, LABELS[2:], order=4) + tc.taylor_softmax(x)[:, 0].sum()

    captured = torch.compile(function, backend="eager", fullgraph=True)
    assert_close(curvature(captured), curvature(function), rtol=1e-9, atol=0)


@pytest.mark.parametrize("order", [2, 8])
@pytest.mark.parametrize("function", [tc.taylor_softmax, tc.log_taylor_softmax, tc.taylor_exp])
def test_xla_does_not_mix_the_callers_constants_with_ours(function, order):
    offsets = np.float32([2, -2, 4, -6])
    got = jax.jit(lambda x: function(x - 3e7, order))(offsets + np.float32(3e7))
    assert_allclose(got, function(offsets, order), rtol=3e-6)


def test_jax_exports_any_shape_and_passes_its_own_checks():
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("rows, classes"), jnp.float32)
    exported = jax.export.export(jax.jit(tc.log_taylor_softmax))(shape)
    assert_allclose(exported.call(X[2:].numpy()), tc.log_taylor_softmax(X[2:]), rtol=1e-5)
    x, labels, keep = jnp.ones((2, 3)), jnp.array([0, 1]), jnp.array([1, 0, 1])
    with jax.disable_jit(), jax.debug_nans():
        assert tc.taylor_softmax(x, where=keep)[0, 0] == 0.5
        assert_allclose(on_jax.taylor_cross_entropy(x, labels), np.log(3), rtol=1e-6)
    with jax.transfer_guard("disallow"):
        results = tc.taylor_softmax(x, where=keep), on_jax.taylor_cross_entropy(x, labels)
    assert results[0][0, 1] == 0
    with pytest.raises(IndexError, match="4294967296"):
        on_jax.taylor_cross_entropy(x, np.array([0, 2**32]))

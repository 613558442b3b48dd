"""Hooks, modes, devices and unusual tensors."""

import weakref
from unittest import mock

import pytest
import torch
from routes import taking
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.checkpoint import checkpoint
from torch.utils.flop_counter import FlopCounterMode

import taylorcert as tc
from taylorcert.kernels.portable import blocks
from taylorcert.torch import TaylorSoftmax, eager, taylor_cross_entropy

X = torch.randn(4, 9, generator=torch.Generator().manual_seed(0)) * 4


def softmax_of(x):
    return tc.taylor_softmax(x, 4, where=torch.arange(x.shape[1]) != 2)[:, 0].sum()


def loss_of(x):
    return taylor_cross_entropy(x, torch.arange(x.shape[0]) % 2, weight=torch.ones(x.shape[1]))


both = pytest.mark.parametrize("function", [softmax_of, loss_of])


def gradient_of(function, x, **options):
    x = x.detach().requires_grad_()
    return torch.autograd.grad(function(x), x, **options)[0]


@both
@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("first", [1.0, -torch.inf, torch.inf])
def test_a_hook_runs_once(function, create_graph, first):
    calls = []

    def hooked(x):
        y = x * 1
        y.register_hook(calls.append)
        return function(y)

    gradient_of(hooked, torch.tensor([[first, 2, 0.5], [0, 1, 3]]), create_graph=create_graph)
    assert len(calls) == 1


@both
@pytest.mark.parametrize(
    "pack",
    [
        lambda t: t.bfloat16() if t.is_floating_point() else t.to(torch.int8),
        lambda t: t.double(),
        lambda t: torch.stack([t, t], -1)[..., 0],
    ],
)
def test_saved_tensors_may_come_back_in_another_type(function, pack):
    x = X.bfloat16().float().requires_grad_()
    with torch.autograd.graph.saved_tensors_hooks(pack, lambda saved: saved):
        value = function(x)
    assert_close(torch.autograd.grad(value, x)[0], gradient_of(function, x), rtol=0.01, atol=1e-6)


@both
@pytest.mark.parametrize(
    ("unpack", "message"), [(lambda t: t[:2], "has shape"), (torch.Tensor.to_sparse, "sparse")]
)
def test_a_saved_tensor_of_another_shape_or_layout_is_refused(function, unpack, message):
    with torch.autograd.graph.saved_tensors_hooks(lambda t: t, unpack):
        value = function(X.clone().requires_grad_())
    with pytest.raises(tc.InputError, match=message):
        value.backward()


@both
@pytest.mark.parametrize("size", [0, 8])
def test_a_storage_that_has_shrunk_is_never_read(function, size):
    x = torch.ones(300, 300)
    x.untyped_storage().resize_(size)
    with pytest.raises(tc.InputError, match="storage"):
        function(x)


@both
@pytest.mark.parametrize("options", [{}, {"pre_dispatch": True}, {"tracing_mode": "symbolic"}])
def test_make_fx_records_a_graph_that_can_be_differentiated(function, options):
    graph = make_fx(function, **options)(torch.zeros(4, 9))
    assert_close(graph(X), function(X))
    assert_close(gradient_of(graph, X), gradient_of(function, X))


@both
def test_a_checkpoint_may_rerun_by_another_route(function):
    x = X.clone().requires_grad_()
    with FlopCounterMode(display=False):
        value = checkpoint(function, x, use_reentrant=False)
    assert_close(torch.autograd.grad(value, x)[0], gradient_of(function, x))


class Watch(TorchDispatchMode):
    """Notes each operation, and the most bytes that their results hold at once."""

    def __init__(self):
        super().__init__()
        self.names, self.live, self.peak = set(), {}, 0

    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        self.names.add(function.__name__.split(".")[0])
        result = function(*arguments, **options or {})
        if isinstance(result, torch.Tensor) and not function.is_view and result is not arguments[0]:
            storage = result.untyped_storage()
            self.live[storage.data_ptr()] = storage.nbytes()
            weakref.finalize(storage, self.live.pop, storage.data_ptr(), None)
            self.peak = max(self.peak, sum(self.live.values()))
        return result


@pytest.mark.parametrize("shape", [(256, 1000), (1, 256_000)])
@pytest.mark.parametrize(
    "function",
    [
        lambda x: taylor_cross_entropy(x, torch.zeros(len(x)).long()),
        lambda x: taylor_cross_entropy(x, torch.zeros(len(x)).long(), order=8, label_smoothing=0.1),
        lambda x: tc.log_taylor_softmax(x, 8).sum(),
        lambda x: tc.taylor_softmax(x, 8, anchor=True).sum(),
    ],
)
def test_a_device_needs_little_memory_and_is_never_read(function, shape, monkeypatch):
    monkeypatch.setattr(eager, "_LEAST_DEVICE_BLOCK", 1)
    x = torch.randn(shape).bfloat16()
    x[0, 1] = torch.inf
    with taking("torch-float32"), Watch() as watch:
        gradient_of(function, x)
    assert x.nbytes <= watch.peak <= 4 * x.nbytes
    assert not watch.names & {"_local_scalar_dense", "item", "nonzero", "any", "is_nonzero"}


def test_cuda_autocast_gives_float32_as_torch_does():
    with FakeTensorMode():
        x = torch.empty(2, 3, dtype=torch.float16, device="cuda")
        torch.set_autocast_enabled("cuda", True)
        try:
            assert tc.taylor_softmax(x).dtype == torch.softmax(x, -1).dtype == torch.float32
        finally:
            torch.set_autocast_enabled("cuda", False)
        assert tc.taylor_softmax(x).dtype == torch.float16


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "name"),
    [
        (torch.Tensor.to_sparse, "sparse"),
        (torch.Tensor.to_sparse_csr, "sparse"),
        (torch.Tensor.to_mkldnn, "mkldnn"),
        (lambda x: torch.quantize_per_tensor(x, 0.1, 0, torch.qint8), "quantized"),
        (lambda x: torch.nested.nested_tensor(list(x)), "nested"),
        (lambda x: torch.nested.nested_tensor(list(x), layout=torch.jagged), "nested"),
        (lambda x: torch.masked.masked_tensor(x, x > 0), "MaskedTensor"),
        (lambda x: x.to(torch.float8_e4m3fn), "float8"),
    ],
)
def test_unusual_tensors_are_refused_by_name(make, name):
    for function in (tc.taylor_softmax, lambda x: taylor_cross_entropy(x, torch.arange(4))):
        with pytest.raises(tc.InputError, match=name):
            function(make(X))


def test_dim_is_axis_and_none_is_refused():
    assert_close(tc.taylor_softmax(X, dim=0), tc.taylor_softmax(X, axis=0))
    for bad in (
        lambda: TaylorSoftmax(None),
        lambda: tc.softmax(X, dim=None),
        lambda: tc.softmax(X, 0, dim=1),
    ):
        with pytest.raises(tc.InputError, match="dim"):
            bad()


def test_a_subclass_keeps_its_type_and_goes_in_blocks():
    class Logits(torch.Tensor):
        pass

    x = torch.randn(600, 1000)
    with mock.patch.object(blocks, "fill", wraps=blocks.fill) as fill:
        got = tc.taylor_softmax(x.as_subclass(Logits))
    assert type(got) is Logits and fill.called
    assert_close(got.as_subclass(torch.Tensor), tc.taylor_softmax(x))


def test_a_module_that_was_saved_without_the_newer_options():
    module = TaylorSoftmax(order=4)
    del module.anchor, module.mask_below
    assert_close(module(X), tc.taylor_softmax(X, 4))


def test_a_mode_that_changes_new_tensors_does_not_reach_compiled_code():
    class Halving(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), options=None):
            result = function(*arguments, **options or {})
            return result.half() if function is torch.empty_strided else result

    x = torch.randn(300, 300)
    with Halving():
        got = tc.taylor_softmax(x)
    assert_close(got, tc.taylor_softmax(x))


@both
@pytest.mark.parametrize("create_graph", [False, True])
def test_a_saved_tensor_that_was_freed_is_refused(function, create_graph):
    leaf = X.clone().requires_grad_()
    value = function(x := leaf * 1)
    x.untyped_storage().resize_(0)
    with pytest.raises(tc.InputError, match="storage"):
        torch.autograd.grad(value, leaf, create_graph=create_graph)

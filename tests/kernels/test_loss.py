"""The loss, against F.cross_entropy on the logs of the Taylor weights."""

import math
from functools import partial
from itertools import product
from unittest import mock

import jax
import numpy as np
import pytest
import torch
import torch.nn.functional as F
from jax.test_util import check_grads
from numpy.testing import assert_allclose
from routes import taking
from torch.autograd import gradcheck, gradgradcheck
from torch.testing import assert_close

import taylorcert as tc
import taylorcert.jax as on_jax
from taylorcert.kernels.portable import blocks
from taylorcert.torch import TaylorCrossEntropyLoss, taylor_cross_entropy

INF = math.inf
FLOATS = torch.float16, torch.bfloat16, torch.float32, torch.float64
X_STAR_4 = -1.5960716379833215


@pytest.fixture(params=["torch", "torch-portable"])
def route(request):
    with taking(request.param):
        yield request.param


def problem(shape, probabilities=False):
    torch.manual_seed(0)
    x = 3 * torch.randn(shape, dtype=torch.float64)
    if probabilities:
        return x, torch.rand_like(x)
    labels = torch.randint(shape[1], (shape[0], *shape[2:]))
    labels.view(-1)[::3] = -100
    return x, labels


def reference(x, target, monotone=False, margin=0.0, anchor=False, **options):
    if margin:
        x = x - margin * F.one_hot(target.clamp(min=0), x.shape[1]).movedim(-1, 1)
    if anchor:
        x = x - x.amax(1, keepdim=True) - X_STAR_4 * (x.shape[1] - 1) ** (1 / 4)
    x = x.clamp(min=X_STAR_4) if monotone or anchor else x
    return F.cross_entropy(sum(x**k / math.factorial(k) for k in range(5)).log(), target, **options)


def with_gradient(function, x, *arguments, **options):
    x = x.detach().requires_grad_()
    value = function(x, *arguments, **options)
    upstream = torch.linspace(0.5, 2, value.numel(), dtype=value.dtype).reshape(value.shape)
    return value, torch.autograd.grad(value, x, upstream)[0]


every_option = pytest.mark.parametrize(
    ("probabilities", "weighted", "options"),
    [
        (False, False, {}),
        (False, True, {"reduction": "none", "margin": 0.75, "monotone": True}),
        (False, True, {"label_smoothing": 0.2, "margin": 0.5}),
        (False, False, {"label_smoothing": 0.2, "reduction": "sum"}),
        (False, True, {"anchor": True, "margin": 0.75}),
        (True, False, {"reduction": "none"}),
        (True, True, {"label_smoothing": 0.3, "monotone": True}),
        (True, False, {"anchor": True}),
    ],
)


@every_option
@pytest.mark.parametrize("shape", [(7, 5), (200, 10), (40, 37), (9, 6, 4, 5)])
def test_it_follows_cross_entropy(route, shape, probabilities, weighted, options):
    x, target = problem(shape, probabilities)
    options = {**options, "weight": torch.rand(shape[1], dtype=x.dtype) if weighted else None}
    # Regular rows must not leave the fused path, or this would test the portable one twice.
    with mock.patch.object(blocks, "redo", None):
        got = with_gradient(taylor_cross_entropy, x, target, order=4, **options)
    assert_close(got, with_gradient(reference, x, target, **options), rtol=1e-10, atol=1e-12)


@every_option
def test_blocks_parts_and_jax_give_the_same(probabilities, weighted, options):
    x, target = problem((3, 37, 2), probabilities)
    weight = torch.rand(37, dtype=x.dtype) if weighted else None
    expected = with_gradient(reference, x, target, weight=weight, **options)
    with taking("torch-in-parts"):
        got = with_gradient(taylor_cross_entropy, x, target, order=4, weight=weight, **options)
    assert_close(got, expected)
    with jax.enable_x64(True):
        fixed = {"order": 4, "axis": 1, "weight": weight if weight is None else weight.numpy()}
        value, pull_back = jax.vjp(
            lambda x: on_jax.taylor_cross_entropy(x, target.numpy(), **fixed, **options), x.numpy()
        )
        got = value, *pull_back(np.linspace(0.5, 2, value.size).reshape(value.shape))
    assert_close([torch.tensor(np.array(each)) for each in got], expected)


def test_jax_derivatives_in_logits_targets_and_weights():
    x, labels = (each.numpy() for each in problem((4, 3)))

    def loss(x, target, weight):
        return on_jax.taylor_cross_entropy(x, target, weight=weight, order=4, label_smoothing=0.1)

    with jax.enable_x64(True):
        check_grads(loss, (x, abs(x), abs(x[0])), order=1)
        check_grads(lambda x, weight: loss(x, labels, weight), (x, abs(x[0])), order=2)


def test_jax_takes_classes_last_and_names_bad_labels():
    x, labels = np.float32([[[5, 1, 0], [0, 1, 5]]]), np.uint8([[0, 2]])
    loss = on_jax.taylor_cross_entropy
    assert_allclose(loss(x, labels), math.log(44 / 37), rtol=1e-6)
    with pytest.raises(IndexError, match="label 3 is out of range"):
        loss(x, labels + 1)
    assert np.isnan(jax.jit(loss)(x, labels + 1))
    assert loss(x.astype(jax.numpy.bfloat16), labels).dtype.name == "bfloat16"


def test_an_irregular_row_is_the_only_one_done_again():
    x, labels = problem((50, 40))
    x[7, 3], x[8, 1] = 1e300, INF
    with taking("torch-portable"):
        expected = with_gradient(taylor_cross_entropy, x, labels, reduction="none")
    with mock.patch.object(blocks, "fill", wraps=blocks.fill) as fill:
        got = with_gradient(taylor_cross_entropy, x, labels, reduction="none")
    assert_close(got, expected, equal_nan=True)
    assert [each.args[2]["x"].shape for each in fill.call_args_list] == [(2, 40)] * 2


@pytest.mark.parametrize("probabilities", [False, True])
def test_transposed_sequence_logits(route, probabilities):
    x, target = problem((4, 30, 11), probabilities)
    x = x.transpose(1, 2).contiguous().transpose(1, 2)
    got = with_gradient(taylor_cross_entropy, x, target, order=4)
    assert_close(got, with_gradient(reference, x, target))


@pytest.mark.parametrize("reduction", ["mean", "none"])
def test_one_unbatched_row(route, reduction):
    x, y = torch.tensor([5.0, 1, 0]), torch.tensor(1, dtype=torch.uint8)
    assert_close(taylor_cross_entropy(x, y, reduction=reduction), torch.tensor(math.log(44 / 5)))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_narrow_types_round_once(route, dtype):
    x, labels = problem((300, 10))
    x = x.to(dtype)
    got = with_gradient(taylor_cross_entropy, x, labels, order=4, reduction="sum")
    wide = with_gradient(reference, x.double(), labels, reduction="sum")
    assert_close(got, [each.to(dtype) for each in wide], rtol=torch.finfo(dtype).eps, atol=1e-7)


def test_gradcheck_in_logits_targets_and_weights():
    x, labels = problem((4, 3))
    x.requires_grad_()

    def by_label(x):
        return taylor_cross_entropy(x, labels, order=4, margin=0.3, label_smoothing=0.1)

    assert gradcheck(by_label, x) and gradgradcheck(by_label, x)
    soft, weight = (torch.rand_like(each, requires_grad=True) for each in (x, x[0]))
    assert gradcheck(lambda x, t, w: taylor_cross_entropy(x, t, weight=w), (x, soft, weight))


@pytest.mark.parametrize("mask", [-INF, torch.finfo(torch.float32).min, -1e4])
@pytest.mark.parametrize("target", [torch.tensor([1]), torch.tensor([[0.25, 0.75, 0]])])
def test_smoothing_spreads_over_the_unmasked_classes(route, mask, target):
    x = torch.tensor([[1.0, -2.0, mask]])
    value, gradient = with_gradient(taylor_cross_entropy, x, target, label_smoothing=0.2)
    deleted = (x[:, :2], target[:, :2] if target.ndim == 2 else target)
    assert_close(
        (value, gradient[:, :2]), with_gradient(taylor_cross_entropy, *deleted, label_smoothing=0.2)
    )
    assert gradient[0, 2] == 0


@pytest.mark.parametrize("target", [torch.tensor([1]), torch.tensor([[0.5, 0.5]])])
def test_a_target_on_a_masked_class_is_infinite(route, target):
    value, gradient = with_gradient(taylor_cross_entropy, torch.tensor([[1.0, -INF]]), target)
    assert value == INF and not gradient.any()


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_an_ignored_row_adds_nothing_whatever_it_holds(route, smoothing):
    x = torch.tensor([[1.0, 2.0], [math.nan, INF], [-INF, -INF]])
    options = {"label_smoothing": smoothing, "ignore_index": 7}
    value, gradient = with_gradient(taylor_cross_entropy, x, torch.tensor([0, 7, 7]), **options)
    assert_close(value, taylor_cross_entropy(x[:1], torch.tensor([0]), **options))
    assert not gradient[1:].any()


def test_a_mean_over_nothing_is_nan_with_no_gradient_as_in_torch(route):
    x, labels = torch.ones(2, 3), torch.tensor([-100, -100])
    got = with_gradient(taylor_cross_entropy, x, labels)
    assert_close(got, with_gradient(F.cross_entropy, x, labels), equal_nan=True)


def test_an_empty_batch():
    assert taylor_cross_entropy(torch.ones(0, 3), torch.ones(0).long(), reduction="sum") == 0


def test_overflow_in_mixed_precision_stays_visible(route):
    x = torch.tensor([[1.0, INF], [1.0, 2.0]])
    value, gradient = with_gradient(taylor_cross_entropy, x, torch.tensor([0, 0]))
    assert value.isnan() and gradient[0].isnan().all()


def test_huge_logits_give_a_finite_loss(route):
    got = taylor_cross_entropy(torch.tensor([[1e38, 0.0]]), torch.tensor([1]), order=64)
    assert_close(got, torch.tensor(64 * math.log(1e38) - math.lgamma(65)))


@pytest.mark.parametrize("classes", [16, 21, 47, 64])
@pytest.mark.parametrize("rows", [70, 4100])
def test_a_label_at_every_place_in_a_row(rows, classes):
    x, labels = problem((rows, classes))[0], torch.arange(rows) % classes
    with mock.patch.object(blocks, "redo", None):
        got = with_gradient(taylor_cross_entropy, x, labels, order=4, reduction="none")
    assert_close(got, with_gradient(reference, x, labels, reduction="none"), rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("classes", [3, 300])
@pytest.mark.parametrize("label", ["one past", -1, 2**40, 2**63 - 1, -(2**63)])
def test_a_label_out_of_range_is_an_error(route, label, classes):
    label = classes if label == "one past" else label
    with pytest.raises(IndexError, match=f"label {label} is out of range for {classes}"):
        taylor_cross_entropy(torch.ones(2, classes), torch.tensor([0, label]))


def test_a_label_out_of_range_is_nan_under_tracing():
    got = torch.vmap(taylor_cross_entropy)(torch.ones(2, 3), torch.tensor([0, 3]))
    assert got.isnan().tolist() == [False, True]


def test_it_keeps_nothing_the_size_of_the_logits():
    x, labels = problem((50, 400))
    saved = []
    with torch.autograd.graph.saved_tensors_hooks(lambda t: saved.append(t) or t, lambda t: t):
        taylor_cross_entropy(x.requires_grad_(), labels, label_smoothing=0.1)
    assert [each.data_ptr() for each in saved] == [x.data_ptr(), labels.data_ptr()]


def test_the_module_passes_on_its_options_and_keeps_its_weight():
    x, labels = problem((7, 5))
    options = {"order": 6, "ignore_index": -100, "reduction": "sum", "label_smoothing": 0.1}
    options |= {"monotone": True, "margin": 0.2, "anchor": True, "mask_below": -50.0}
    module = TaylorCrossEntropyLoss(torch.rand(5), **options).double()
    assert module.state_dict()["weight"].dtype == torch.float64
    assert module(x, labels) == taylor_cross_entropy(x, labels, weight=module.weight, **options)
    assert all(f"{name}={value!r}" in repr(module) for name, value in options.items())


@pytest.mark.parametrize("name", ["label_smoothing", "margin"])
def test_a_tensor_option_is_read_at_each_call(name):
    x, y, value = torch.tensor([[5.0, 1, 0]]), torch.tensor([0]), torch.tensor(0.125)
    first = taylor_cross_entropy(x, y, **{name: value})
    second = taylor_cross_entropy(x, y, **{name: value.fill_(0.75)})
    assert first != second == taylor_cross_entropy(x, y, **{name: 0.75})
    with pytest.raises(tc.InputError, match="gets no gradient"):
        TaylorCrossEntropyLoss(**{name: torch.nn.Parameter(value)})


@pytest.mark.parametrize("autocast", [False, True])
@pytest.mark.parametrize("types", list(product(FLOATS, repeat=2)), ids=str)
def test_probability_targets_give_the_type_that_torch_gives(types, autocast):
    x, target = (torch.rand(2, 3).to(each) for each in types)
    with torch.autocast("cpu", enabled=autocast):
        assert taylor_cross_entropy(x, target).dtype == F.cross_entropy(x, target).dtype


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ([0, 1], {"order": 3}, "odd"),
        ([0, 1], {"reduction": "avg"}, "reduction"),
        ([0, 1], {"label_smoothing": 1.5}, "label_smoothing"),
        ([0, 1], {"margin": math.nan}, "finite"),
        ([0, 1], {"weight": torch.ones(2)}, "weight needs shape"),
        ([0, 1, 2], {}, "target needs shape"),
        ([0.0, 1.0], {}, "must be integers"),
        ([0, 1], {"ignore_index": 1.0}, "ignore_index must be an integer"),
        ([0, 1], {"margin": torch.ones(2)}, "one constant number"),
        ([[1.0, 0, 0]] * 2, {"ignore_index": 0}, "ignore_index needs class indices"),
        ([True, False], {}, "torch.bool"),
        ([[1.0, 0, 0]] * 2, {"margin": 1}, "margin needs class indices"),
    ],
)
def test_bad_input_is_named(target, options, message):
    with pytest.raises(tc.InputError, match=message):
        taylor_cross_entropy(torch.ones(2, 3), torch.tensor(target), **options)


@pytest.mark.parametrize("probabilities", [False, True])
def test_jax_takes_a_large_smoothed_loss_in_blocks(probabilities):
    x, target = problem((37, 15_000, 2), probabilities)
    options = {"order": 4, "label_smoothing": 0.1}
    expected = with_gradient(taylor_cross_entropy, x, target, reduction="sum", **options)
    loss = partial(on_jax.taylor_cross_entropy, axis=1, reduction="sum", **options)
    arguments = x.float().numpy(), (target.float() if probabilities else target).numpy()
    compiled = jax.jit(jax.value_and_grad(loss)).lower(*arguments).compile()
    value, gradient = compiled(*arguments)
    assert_allclose(value, expected[0].detach(), rtol=1e-5)
    assert_allclose(gradient, 2 * expected[1], rtol=1e-3, atol=1e-4)
    memory = compiled.memory_analysis()
    assert (
        memory.temp_size_in_bytes + memory.output_size_in_bytes < 4 * memory.argument_size_in_bytes
    )


@pytest.mark.parametrize("reduction", ["mean", "none"])
def test_the_gradient_in_probability_targets(route, reduction):
    x, target = (each.requires_grad_() for each in problem((3, 5, 2), probabilities=True))
    options = {"weight": torch.rand(5).double(), "label_smoothing": 0.2, "reduction": reduction}
    loss = partial(taylor_cross_entropy, order=4, anchor=True, **options)
    assert gradcheck(loss, (x, target)) and gradgradcheck(loss, (x, target))


def test_an_ignored_row_does_not_touch_the_class_weights(route):
    x, labels = torch.ones(2, 2), torch.tensor([1, -100])
    got = taylor_cross_entropy(x, labels, weight=torch.tensor([INF, 1]))
    assert_close(got, torch.tensor(math.log(2)))

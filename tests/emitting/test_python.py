"""The Python that `fit -o` writes, on each array library."""

import math
import runpy

import numpy as np
import pytest
from sample_fits import REDUCED, REQUESTS, fitted, hard_inputs, written

import taylorcert as tc
from taylorcert.emitting.output import PYTHON
from taylorcert.schemes.emulation import Emulation


@pytest.mark.parametrize("name", REQUESTS)
def test_python_is_the_emulation_in_numpy_and_torch(name, tmp_path):
    torch = pytest.importorskip("torch")
    function = runpy.run_path(str(written(name, tmp_path, PYTHON)))["taylorcert_exp"]
    x = np.append(hard_inputs(name), np.float32([math.nan, -math.inf, math.inf]))
    x = x if name in REDUCED else x[:-2]
    expected = Emulation(fitted(name)[1].result)(x)
    with np.errstate(over="ignore"):
        assert np.array_equal(function(x), expected, equal_nan=True)
    assert np.array_equal(function(torch.from_numpy(x)).numpy(), expected, equal_nan=True)


def test_python_keeps_shapes_types_and_gradients(tmp_path):
    torch, jax = pytest.importorskip("torch"), pytest.importorskip("jax")
    exp = runpy.run_path(str(written("exp", tmp_path, PYTHON)))["taylorcert_exp"]
    x = np.linspace(-80, 80, 12).reshape(3, 4)
    assert (exp(x).dtype, exp(np.float16(x / 9)).dtype, exp(x).shape) == ("f8", "f2", (3, 4))
    assert [exp(1), exp(1.0), exp([1])[0]] == pytest.approx([math.e] * 3, rel=1e-6)
    leaf = torch.tensor([-math.inf, -3.0, 2.0], requires_grad=True)
    exp(leaf).sum().backward()
    assert leaf.grad.tolist() == pytest.approx([0, math.exp(-3), math.exp(2)], rel=1e-4)
    assert exp(leaf.bfloat16()).dtype == torch.bfloat16
    x = np.float32([-math.inf, math.inf, math.nan, *x.flat])
    for function in (exp, jax.jit(exp)):
        np.testing.assert_allclose(function(jax.numpy.asarray(x)), np.exp(x), rtol=1e-5)


@pytest.mark.parametrize("name", ["exp", "exp2 centred", "narrow"])
def test_jit_keeps_the_grid_that_makes_a_routine_monotone(name, tmp_path):
    jax = pytest.importorskip("jax")
    exp = runpy.run_path(str(written(name, tmp_path, PYTHON)))["taylorcert_exp"]
    y = np.asarray(jax.jit(exp)(hard_inputs(name)))
    assert fitted(name)[1].form.grid and (y[1:] >= y[:-1]).all()


def test_jit_does_not_merge_the_centre_with_the_grid(cli, tmp_path):
    jax = pytest.importorskip("jax")
    options = "--on -ln2 0 --degree 6 --dtype float16 --reduced --absolute --require monotone -o"
    assert cli("fit", *options.split(), tmp_path / "e.py").status == 0
    exp = runpy.run_path(str(tmp_path / "e.py"))["taylorcert_exp"]
    assert "0 gives 1" in (tmp_path / "e.py").read_text()
    assert jax.jit(exp)(np.zeros(3, np.float32)).tolist() == [1] * 3
    assert jax.grad(exp)(1.0) == pytest.approx(math.e, rel=1e-4)


def test_python_says_so_when_jax_lacks_the_wider_type(tmp_path):
    jax = pytest.importorskip("jax")
    exp = runpy.run_path(str(written("absolute", tmp_path, PYTHON)))["taylorcert_exp"]
    with pytest.warns(UserWarning), pytest.raises(TypeError, match="jax_enable_x64"):
        exp(jax.numpy.zeros(2))


def test_a_polynomial_that_is_positive_everywhere_needs_only_sums_and_products(cli, tmp_path):
    options = ["--on", -4, 4, "--degree", 6, "--require", "positive,monotone,positive-everywhere"]
    assert cli("fit", *options, "-o", tmp_path / "p.py", "--name", "weight").status == 0
    weight = runpy.run_path(str(tmp_path / "p.py"))["weight"]
    symbolic = weight(np.polynomial.Polynomial([0, 1]))
    report = tc.fit((-4, 4), 6, require=options[-1])
    assert symbolic.coef.tolist() == [*map(float, report.coefficients)]

"""The three figures. They are drawn without pyplot, so they need no screen and change no state."""

import io
from collections.abc import Iterator
from fractions import Fraction
from math import factorial

import numpy as np
from matplotlib.figure import Figure

from taylorcert.exact.floats import FLOAT32
from taylorcert.functions import taylor_exp
from taylorcert.minima.guess import asymptote
from taylorcert.minima.minimum import minimum
from taylorcert.schemes.sweeping import evaluator
from taylorcert.sweeps.exact_polynomial import ExactPolynomial

_BLUE, _ORANGE, _GREEN = "#0072b2", "#d55e00", "#009e73"  # Distinct to colour-blind readers too.
_METADATA = {"png": {"Software": None}, "pdf": {"CreationDate": None}}  # Same bytes on each run.


def draw(*suffixes: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each figure, as "png" or "pdf"."""
    for name, plot in (("shape", _shape), ("asymptote", _asymptote), ("float-error", _float_error)):
        figure = Figure(figsize=(8, 3.4), layout="constrained")
        plot(figure)
        for axes in figure.axes:
            axes.spines[["top", "right"]].set_visible(False)
        for suffix in suffixes:
            content = io.BytesIO()
            figure.savefig(content, format=suffix, dpi=130, metadata=_METADATA[suffix])
            yield f"{name}.{suffix}", content.getvalue()


def _shape(figure: Figure) -> None:
    axes, x = figure.subplots(), np.linspace(-5.5, 1, 500)
    axes.plot(x, np.exp(x), color="black", linewidth=1, label="$e^x$")
    for n, colour in ((2, _BLUE), (4, _ORANGE), (8, _GREEN)):
        least = minimum(n, digits=4)
        point = float(least.x_star), float(least.f_min)
        axes.plot(x, taylor_exp(x, n), color=colour, label=f"$f_{n}$, $x_{n}^* = {least.x_star}$")
        left = x[x <= point[0]]
        axes.plot(left, taylor_exp(left, n, monotone=True), "--", color=colour, linewidth=1)
        axes.plot(*point, "o", color=colour)
    axes.plot([], [], "--", color="grey", linewidth=1, label="clamped at $x_n^*$")
    axes.set(xlim=(x[0], x[-1]), ylim=(0, 2.2), xlabel="logit $x$", ylabel="weight")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def _asymptote(figure: Figure) -> None:
    near, far = figure.subplots(1, 2)
    orders = range(2, 41, 2)
    near.plot(orders, [-asymptote(n) for n in orders], color=_ORANGE, label="asymptote")
    near.plot(orders, [_x_star(n) for n in orders], "o", color=_BLUE, ms=4, label="$x_n^*$")
    near.set(xlabel="order $n$", ylabel="minimiser")
    near.legend(frameon=False)
    powers = [2**k for k in range(1, 21)]
    far.loglog(powers, [abs(_x_star(n) + asymptote(n)) for n in powers], "o", color=_BLUE, ms=4)
    far.set(xlabel="order $n$", ylabel="distance of $x_n^*$ from the asymptote")


def _float_error(figure: Figure) -> None:
    panels = figure.subplots(1, 3, sharey=True)
    for axes, n in zip(panels, (8, 16, 32), strict=True):
        x = np.linspace(_x_star(n) - 2, _x_star(n) + 2, 400, dtype=np.float32)
        coefficients = [Fraction(1, factorial(k)) for k in range(n + 1)]
        exact = ExactPolynomial(coefficients, FLOAT32)
        for y, colour, label in (
            (evaluator(coefficients, FLOAT32, "horner")(x), _ORANGE, "Horner's rule"),
            (taylor_exp(x, n), _BLUE, "taylorcert"),
        ):
            errors = [exact.error(*point)[1] for point in zip(x.tolist(), y.tolist(), strict=True)]
            axes.semilogy(x, errors, ".", color=colour, ms=2, label=label)
        axes.axvline(_x_star(n), color="grey", linewidth=0.7)
        axes.set(title=f"order {n}", xlabel="$x$")
    panels[0].set(ylim=(1e-2, 1e9), ylabel="error, ulp of float32")
    panels[0].legend(edgecolor="white", framealpha=1, markerscale=5, loc="upper left")


def _x_star(n: int) -> float:
    return float(minimum(n, digits=17).x_star)

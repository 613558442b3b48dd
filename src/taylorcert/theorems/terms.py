"""The variables and functions that statements are written in.

The functions are opaque: SymPy knows only that they are real. What they mean is stated in
definitions.py. `Sum` is avoided, because with a symbolic limit SymPy gets it wrong at x = 0.
"""

from typing import NamedTuple

from sympy import Expr, Function, Symbol


class Range(NamedTuple):
    """The integers first, first + stride, first + 2·stride, …"""

    first: int
    stride: int


# Each prints as n. A statement holds at most one, and is shown with its range.
n0 = Symbol("n", integer=True, nonnegative=True)
n1 = Symbol("n", integer=True, positive=True)
even0 = Symbol("n", even=True, nonnegative=True)
even2 = Symbol("n", even=True, positive=True)
odd = Symbol("n", odd=True, positive=True)
ORDERS = {
    n0: Range(0, 1),
    n1: Range(1, 1),
    even0: Range(0, 2),
    even2: Range(2, 2),
    odd: Range(1, 2),
}

REALS = x, t, s, c = tuple(Symbol(name, real=True) for name in "xtsc")
CLASSES = i, j, y = tuple(Symbol(name, integer=True) for name in "ijy")  # Each from 1 to K.
k = Symbol("k", integer=True)  # The class that a sum runs over. It is never free.


class Opaque(Function):
    """A real function. `plain` and `latex` are its notation: {0} is its first argument."""

    is_real = True
    is_number = False  # Otherwise SymPy would look for the sign of f_2(5) in floats.
    plain: str
    latex: str


class df(Opaque):
    """f_n′(x)."""

    plain, latex = "f_{0:sub}′({1})", "f_{{{0}}}'({1})"


class f(Opaque):
    """f_n(x): a polynomial in x."""

    plain, latex = "f_{0:sub}({1})", "f_{{{0}}}({1})"

    def fdiff(self, argindex: int = 2) -> Expr:
        return df(*self.args) if argindex == 2 else super().fdiff(argindex)


class x_star(Opaque):
    """A point where f_n is least, if there is one. Only the extreme value theorem says there is."""

    plain, latex = "x_{0:sub}∗", "x_{{{0}}}^*"


class root(Opaque):
    """A real root of f_n, if there is one. Only the intermediate value theorem says there is."""

    plain, latex = "r_{0:sub}", "r_{{{0}}}"


class larger(Opaque):
    """The larger of two reals."""

    plain, latex = "max({0}, {1})", r"\max({0}, {1})"

    @classmethod
    def eval(cls, a: Expr, b: Expr) -> Expr | None:
        gap = a - b
        if not (gap.is_Rational or gap.is_Symbol or (-gap).is_Symbol):
            return None
        return a if gap.is_nonnegative else b if gap.is_nonpositive else None


class clamped(Opaque):
    """The monotone form of f_n."""

    plain, latex = "f̃_{0:sub}({1})", r"\tilde f_{{{0}}}({1})"


class logit(Opaque):
    """The logit of a class. Every statement holds for all real logits."""

    plain, latex = "x_{0:sub}", "x_{{{0}}}"
    _diff_wrt = True  # So that a counterexample can differentiate by one.


class p(Opaque):
    """Taylor softmax of order n at class i."""

    plain, latex = "p_{1:sub}", "p_{{{1}}}"


class p_clamped(Opaque):
    """Taylor softmax with the monotone form."""

    plain, latex = "p̃_{1:sub}", r"\tilde p_{{{1}}}"


class total(Opaque):
    """The sum of an expression over k = 1, …, K."""

    plain, latex = "Σ_k {0:group}", r"\sum_k {0:group}"

    @property
    def free_symbols(self) -> set[Symbol]:
        return self.args[0].free_symbols - {k}


class partial(Opaque):
    """The derivative of an expression with respect to the logit of a class."""

    plain, latex = "∂({0})/∂x_{1}", r"\frac{{\partial ({0})}}{{\partial x_{1}}}"


class same(Opaque):
    """1 for equal classes, otherwise 0."""

    plain = latex = "[{0} = {1}]"


class vector(Opaque):
    """A list of numbers, for exact computations only."""


class softmax_of(Opaque):
    """Taylor softmax of order n of a `vector`, less a shift; for exact computations only."""

    plain = "taylor_softmax_{0:sub}({1} − {2:group})"
    latex = r"\operatorname{{taylor\_softmax}}_{{{0}}}({1} - {2:group})"


class _ClassCount(Opaque):
    is_integer = is_positive = True
    plain = latex = "K"


class _TopClass(Opaque):
    plain, latex = "max", r"\max"


# Constants, not variables, so that nothing can be substituted for them.
K = _ClassCount()  # Any number of classes, from 1.
top = _TopClass()  # A class with the largest logit.

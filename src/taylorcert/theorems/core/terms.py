"""The variables and functions that statements are written in.

The functions are opaque: SymPy knows only that they are real. What they mean is stated in
definitions.py. `Sum` is avoided, because with a symbolic limit SymPy gets it wrong at x = 0.
"""

from functools import cache

from sympy import Expr, Function, Symbol


class OrderSymbol(Symbol):
    """An order n that runs over first, first + stride, first + 2·stride, …

    Its name says which range that is. A statement holds at most one, so a reader is shown the range
    once, and then a plain n.
    """

    first: int
    stride: int


def orders_from(first: int, stride: int = 1) -> OrderSymbol:
    """The order that starts at `first` and takes every value (stride 1) or every other one (2).

    >>> orders_from(3), orders_from(4, stride=2)
    (n3, even4)
    """
    if first < 0 or stride not in (1, 2):
        raise ValueError("an order starts at 0 or above, and its stride is 1 or 2")
    return _order(int(first), int(stride))


@cache
def _order(first: int, stride: int) -> OrderSymbol:
    parity = "odd" if first % 2 else "even"
    known = {
        "integer" if stride == 1 else parity: True,
        "positive" if first else "nonnegative": True,
    }
    n = OrderSymbol(f"{'n' if stride == 1 else parity}{first}", **known)
    n.first, n.stride = first, stride
    return n


n0, n1 = orders_from(0), orders_from(1)
even0, even2, odd = orders_from(0, 2), orders_from(2, 2), orders_from(1, 2)

REALS = x, t, s, c = tuple(Symbol(name, real=True) for name in "xtsc")
CLASSES = i, j, y = tuple(Symbol(name, integer=True) for name in "ijy")  # Each from 1 to K.
k = Symbol("k", integer=True)  # The class that a sum runs over. It is never free.


class Opaque(Function):
    """A real function. `plain` and `latex` are its notation: {0} is its first argument."""

    is_real = True
    is_number = False  # Otherwise SymPy would look for the sign of f_2(5) in floats.
    plain: str
    latex: str


class dkf(Opaque):
    """dkf(n, x, k) is the k-th derivative of f_n at x, for a number k from 2."""

    plain, latex = "f_{0:sub}^({2})({1})", "f_{{{0}}}^{{({2})}}({1})"

    def fdiff(self, argindex: int = 2) -> Expr:
        n, point, times = self.args
        return dkf(n, point, times + 1) if argindex == 2 else super().fdiff(argindex)


class df(Opaque):
    """f_n′(x)."""

    plain, latex = "f_{0:sub}′({1})", "f_{{{0}}}'({1})"

    def fdiff(self, argindex: int = 2) -> Expr:
        return dkf(*self.args, 2) if argindex == 2 else super().fdiff(argindex)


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


class p_exact(Opaque):
    """The ordinary softmax at class i."""

    plain, latex = "q_{0:sub}", "q_{{{0}}}"


class p_anchored(Opaque):
    """The monotone form of order n, with the largest logit moved to c, at class i."""

    plain, latex = "p̂_{2:sub}({1})", r"\hat p_{{{2}}}({1})"


class peak(Opaque):
    """Where the anchored softmax of order n puts the largest of K logits."""

    plain, latex = "c_{0:sub}", "c_{{{0}}}"


class shifted_max(Opaque):
    """The largest logit, once all are shifted by the argument."""

    plain, latex = "max_k(x_k + {0:group})", r"\max_k(x_k + {0:group})"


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

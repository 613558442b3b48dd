"""Terms at one point, as quotients of polynomials in real unknowns.

Whatever is not arithmetic becomes an unknown, with the identities here and the laws in laws.py.
A derivative is taken first. A sum or a partial derivative becomes an unknown as a whole, and is
never opened: so nothing that holds at just one point can get inside any of the three.
"""

from collections.abc import Callable, Hashable
from math import prod

from sympy import (
    Abs,
    Add,
    Basic,
    Derivative,
    E,
    Expr,
    Integer,
    Mul,
    Rational,
    S,
    exp,
    factorial,
    log,
)

from taylorcert.theorems.core import laws
from taylorcert.theorems.core.laws import Call, holds
from taylorcert.theorems.core.meaning import without_derivatives
from taylorcert.theorems.core.rational_functions import (
    MAX_UNKNOWNS,
    Polynomial,
    RationalFunction,
    add,
    unknowns_in,
)
from taylorcert.theorems.core.solver import Constraint, check_time
from taylorcert.theorems.core.statements import ProofError, need
from taylorcert.theorems.core.terms import (
    REALS,
    K,
    Opaque,
    OrderSymbol,
    larger,
    partial,
    same,
    total,
)

_MAX_POWER = 1000
_ZERO, _ONE = RationalFunction(0), RationalFunction(1)


class Unknowns:
    """`sign_of` may know the signs that a value can have, which makes for fewer unknowns."""

    def __init__(self, sign_of: Callable[[RationalFunction], frozenset[int]]) -> None:
        self.meanings: list[Expr] = []  # What each unknown stands for.
        self.laws: list[Constraint] = []
        self._sign_of = sign_of
        self._values: dict[Hashable, RationalFunction] = {}
        self.calls: dict[Call, RationalFunction] = {(exp, (_ZERO,)): _ONE}
        self._roots: list[tuple[RationalFunction, int, RationalFunction]] = []  # u, q and exp(u/q).
        self._powers: dict[tuple[RationalFunction, OrderSymbol], tuple[RationalFunction, int]] = {}
        self._whole_powers: dict[OrderSymbol, dict[int, RationalFunction]] = {}

    def value(self, term: Basic) -> RationalFunction:
        """The value of the term, wherever it has one."""
        if term not in self._values:
            check_time()
            try:
                self._values[term] = self._translate(term)
            except ZeroDivisionError:  # It has none.
                self._values[term] = self._new(term)
        return self._values[term]

    def define(self, term: Basic, meaning: Basic) -> bool:
        """Use term = meaning to do without an unknown for the term, unless it has one already."""
        if not (term in REALS or isinstance(term, Opaque)) or term == K:
            return False
        value = self.value(meaning)
        call = self._call_key(term) if isinstance(term, Opaque) else None
        if term in self._values or call in self.calls:
            return False
        self._values[term] = value
        if call:
            self.calls[call] = value
        return True

    def term(self, value: RationalFunction) -> Expr:
        """A term with this value, in factors."""

        def written(polynomial: Polynomial) -> Expr:
            used = unknowns_in(polynomial)
            return Add(
                *(
                    Mul(int(number), *(self.meanings[at] ** int(powers[at]) for at in used))
                    for powers, number in polynomial.terms()
                )
            )

        (top, above), (bottom, below) = value.above.factor(), value.below.factor()
        factors = [written(each) ** int(power) for each, power in above]
        divisors = [written(each) ** -int(power) for each, power in below]
        return Mul(Rational(int(top), int(bottom)), *factors, *divisors)

    def _new(self, meaning: Expr, relation: str = "") -> RationalFunction:
        need(len(self.meanings) < MAX_UNKNOWNS, "too many different terms for one step")
        unknown = RationalFunction.unknown(len(self.meanings))
        self.meanings.append(meaning)
        if relation:
            self.laws.append(holds(unknown, relation))
        return unknown

    def _once(self, key: Hashable, meaning: Expr) -> RationalFunction:
        """A positive unknown, the same for the same key."""
        if key not in self._values:
            self._values[key] = self._new(meaning, ">")
        return self._values[key]

    def _translate(self, term: Basic) -> RationalFunction:
        if term.is_Rational:
            return RationalFunction(term.p, term.q)
        if term.is_Add:
            return add(map(self.value, term.args))
        if term.is_Mul:
            return prod(map(self.value, term.args), start=_ONE)
        if term.is_Pow and term.exp.is_Integer:
            need(abs(term.exp) <= _MAX_POWER, f"a power is above {_MAX_POWER}")
            return self.value(term.base) ** int(term.exp)
        if isinstance(term, Derivative):
            return self.value(without_derivatives(term))
        if term.is_Symbol or term == K:
            unknown = self._new(term)
            if term == K or isinstance(term, OrderSymbol):
                self.laws.append(holds(unknown - (1 if term == K else term.first), "≥"))
            return unknown
        term = exp(1, evaluate=False) if term == E else term
        if not (term.is_Pow or isinstance(term, Opaque | exp | log | Abs | factorial)):
            raise ProofError(f"{term} is not a real term")
        call = self._call_key(term)
        if call not in self.calls:
            self.calls[call] = self._call(term, *call[1])
        return self.calls[call]

    def _call_key(self, term: Expr) -> Call:
        if isinstance(term, total | partial):
            return term, ()
        return term.func, tuple(map(self.value, term.args))

    def _call(self, term: Expr, *arguments: RationalFunction) -> RationalFunction:
        if term.is_Pow:
            return self._power(term, arguments[0])
        if isinstance(term, exp):
            return self._exp(*arguments)
        if isinstance(term, factorial):
            return self._factorial(term.args[0])
        if isinstance(term, Abs):
            return self._larger(term, arguments[0], -arguments[0])
        if isinstance(term, larger):
            return self._larger(term, *arguments)
        unknown = self._new(term)
        if isinstance(term, log):
            self.laws.append(laws.of_log(unknown, *arguments))
        if isinstance(term, same):
            self.laws.append(laws.of_same(unknown, *arguments))
        return unknown

    def _larger(self, term: Expr, a: RationalFunction, b: RationalFunction) -> RationalFunction:
        signs = self._sign_of(a - b)
        if not {-1, 1} <= signs:
            return a if 1 in signs else b
        unknown = self._new(term)
        self.laws.append(laws.of_larger(unknown, a, b))
        return unknown

    def _exp(self, argument: RationalFunction) -> RationalFunction:
        """exp(Σ (p/q)·u) as the product of the exp(u/q)^p, each of which is positive."""
        scale, below = argument.below.primitive()
        result = _ONE
        for powers, number in argument.above.terms():
            u = RationalFunction(argument.above.context().term(1, powers), below)
            share = Rational(int(number), int(scale))
            if abs(share.p) > _MAX_POWER or share.q > _MAX_POWER:
                u, share = (
                    u * RationalFunction(abs(share.p), share.q),
                    Integer(1 if share > 0 else -1),
                )
            is_new = (exp, u, share.q) not in self._values
            root = self._once((exp, u, share.q), exp(self.term(u) / share.q))
            if is_new:
                kin = [other**q - root**share.q for v, q, other in self._roots if v == u]
                self.laws += [holds(each, "=") for each in kin[:1]]
                self._roots.append((u, share.q, root))
            result *= root**share.p
        return result

    def _factorial(self, count: Expr) -> RationalFunction:
        """(m + 2)! as m!·(m + 1)·(m + 2), so that neighbouring factorials cancel."""
        offset, rest = count.as_coeff_Add()
        if not (offset.is_Integer and abs(offset) <= _MAX_POWER):
            offset, rest = S.Zero, count
        m, whole = self.value(rest), self._once((factorial, rest), factorial(rest))
        whole *= prod((m + each for each in range(1, offset + 1)), start=_ONE)
        return whole / prod((m - each for each in range(-offset)), start=_ONE)

    def _power(self, term: Expr, base: RationalFunction) -> RationalFunction:
        """base^(a·n + b), from one unknown for each base."""
        b, rest = term.exp.as_coeff_Add()
        a, n = rest.as_coeff_Mul()
        if not (isinstance(n, OrderSymbol) and a.is_Integer and b.is_Integer):
            return self._new(term)
        need(max(abs(a), abs(b)) <= _MAX_POWER, f"a power is above {_MAX_POWER}")
        power, lag = self._nth_power(base, n)
        return power ** int(a) * base ** int(a * lag + b)

    def _nth_power(self, base: RationalFunction, n: OrderSymbol) -> tuple[RationalFunction, int]:
        """base^(n − lag), and the lag."""
        if (base, n) not in self._powers:
            self._powers[base, n] = self._new_power(base, n)
        return self._powers[base, n]

    def _new_power(self, base: RationalFunction, n: OrderSymbol) -> tuple[RationalFunction, int]:
        signs = self._sign_of(base)
        if signs == {-1} or (signs != {1} and base.above.leading_coefficient() < 0):
            power, lag = self._nth_power(-base, n)
            return self._minus_one(n) * (-1) ** lag * power, lag
        if signs != {1}:  # The base may be 0, so the unknown is the least power that can occur.
            return self._any_power(base, n), n.first
        top, bottom = base.above.content(), base.below.content()
        scale = [self._whole_power(int(c), n) if c > 1 else _ONE for c in (top, bottom)]
        result, base = scale[0] / scale[1], base / RationalFunction(top, bottom)
        if not base.is_constant:
            # base^n/n! is the unknown, because it is the form in which n! then cancels.
            meaning = self.term(base) ** n / factorial(n)
            result *= self._once((base, n), meaning) * self.value(factorial(n))
        return result, 0

    def _whole_power(self, base: int, n: OrderSymbol) -> RationalFunction:
        known = self._whole_powers.setdefault(n, {})
        if base not in known:
            known[base] = self._new(base**n, ">")
            self.laws += laws.of_products(known, base)
        return known[base]

    def _any_power(self, base: RationalFunction, n: OrderSymbol) -> RationalFunction:
        unknown = self._new(self.term(base) ** (n - n.first))
        self.laws.append(laws.of_power(unknown, base, self.value(n) - n.first, n.stride == 2))
        return unknown

    def _minus_one(self, n: OrderSymbol) -> RationalFunction:
        if n.stride == 2:
            return RationalFunction((-1) ** n.first)
        if (-1, n) not in self._values:
            self._values[-1, n] = unknown = self._new(S.NegativeOne**n)
            self.laws.append(holds(unknown**2 - 1, "="))
        return self._values[-1, n]

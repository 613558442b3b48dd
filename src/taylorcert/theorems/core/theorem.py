"""A theorem: statements, and a function that must return a checked step for each of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sympy import Symbol

from taylorcert.claims import Claim, Verdict
from taylorcert.theorems.core.decide import Facts
from taylorcert.theorems.core.evaluate import can_be_met, counterexample
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.statements import SIGNS, ProofError, Statement, Term, lt, need
from taylorcert.theorems.core.steps import Basis, Step, StepError

_POINTS_TRIED = 40

Proof = Callable[..., Sequence[Step]]


@dataclass(frozen=True)
class Line:
    """A step as it is listed: numbered from 1, with the numbers of the lines it uses."""

    number: int
    step: Step
    uses: tuple[int, ...]

    @property
    def justification(self) -> str:
        basis = f"{self.step.basis}: " if self.step.basis in (Basis.RULE, Basis.THEOREM) else ""
        uses = f", from {', '.join(map(str, self.uses))}" if self.uses else ""
        return f"{basis}{self.step.reason}{uses}"

    def __str__(self) -> str:
        return f"{self.number}. {self.step}  [{self.justification}]"


def numbered(steps: Iterable[Step]) -> list[Line]:
    """Every step that these rest on, each after its premises."""
    lines: dict[Statement, Line] = {}

    def number(step: Step) -> int:
        if step.basis is Basis.INSTANCE:
            return number(step.premises[0])
        if step.statement not in lines:
            uses = tuple(sorted({number(premise) for premise in step.premises}))
            lines.setdefault(step.statement, Line(len(lines) + 1, step, uses))
        return lines[step.statement].number

    for step in steps:
        number(step)
    return list(lines.values())


def try_on_numbers(steps: Iterable[Step]) -> None:
    """A second opinion on these steps and all that they rest on, from a small grid of points."""
    for line in numbered(steps):
        if counterexample(line.step.statement, _POINTS_TRIED):
            raise StepError("a fault in taylorcert let this step through", line.step.statement)


@dataclass(frozen=True)
class Theorem:
    """The proof is handed the goals, so a changed goal goes through the same steps.

    Later proofs cite a goal by its label, as in `unique_minimum["falls"]`. A theorem with a single
    goal is cited as `positivity.step`, or at particular values as `positivity.at({x: t})`.
    """

    name: str
    goals: tuple[Statement, ...]
    proof: Proof
    labels: tuple[str, ...] = ()

    @property
    def idea(self) -> str:
        """The route in words, from the proof's docstring. Unlike the steps, it is not checked."""
        return " ".join((self.proof.__doc__ or "").split())

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The checked step for each goal. Raises ProofError if the proof does not go through."""
        steps = tuple(self.proof(*self.goals))
        need(steps and all(isinstance(step, Step) for step in steps), "a proof must return steps")
        need(len(steps) == len(self.goals), "a proof must return one step for each goal")
        for step, goal in zip(steps, self.goals, strict=True):
            if step.statement != goal:
                raise StepError(f"the proof ends at “{step}”, and not at its goal", goal)
            if _is_vacuous(step):
                raise StepError("the conditions contradict each other, so this says nothing", goal)
        try_on_numbers(steps)
        return steps

    @cached_property
    def parts(self) -> tuple[Step, ...]:
        """The goals as steps for later proofs to cite."""
        return tuple(Step(step.statement, Basis.THEOREM, self.name) for step in self.steps)

    def __getitem__(self, label: str) -> Step:
        return dict(zip(self.labels, self.parts, strict=False))[label]

    @property
    def step(self) -> Step:
        need(len(self.goals) == 1, f"{self.name} has several parts: cite one of {self.labels}")
        return self.parts[0]

    def at(self, values: Mapping[Symbol, Term]) -> Step:
        return self.step.at(values)

    def lines(self) -> list[Line]:
        return numbered(self.steps)

    def check(self) -> Claim:
        statement = PLAIN.statements(self.goals)
        try:
            self.lines()
        except ProofError as error:
            for goal in self.goals:
                if point := counterexample(goal):
                    detail = f"false: {PLAIN.statement(goal)}"
                    return Claim(self.name, statement, Verdict.REFUTED, detail, dict(point))
            return Claim(self.name, statement, Verdict.UNDECIDED, str(error))
        unmet = [PLAIN.statement(goal) for goal in self.goals if not can_be_met(goal)]
        detail = f"no point was found that meets the conditions of: {unmet[0]}" if unmet else ""
        return Claim(self.name, statement, Verdict.PROVED, detail)


def _is_vacuous(step: Step) -> bool:
    """Whether the conditions are impossible, by themselves or by what the proof knows."""
    goal = step.statement
    if can_be_met(goal):
        return False
    known = [
        each.statement
        for each in _ancestors(step, set())
        if each.statement.relation in SIGNS and each.statement.orders <= goal.orders
    ]
    return Facts(goal.given).imply(lt(0, 0)) or Facts([*goal.given, *known]).imply(lt(0, 0))


def _ancestors(step: Step, seen: set[Step]) -> Iterator[Step]:
    if step not in seen:
        seen.add(step)
        yield step
        for premise in step.premises:
            yield from _ancestors(premise, seen)


def theorem(name: str, /, *goals: Statement, **labelled: Statement) -> Callable[[Proof], Theorem]:
    """Decorate a proof with the stable name and the statements of its theorem.

    Give several statements as keywords, so that each can be cited by its label.
    """
    labels = ("",) * len(goals) + tuple(labelled)
    return lambda proof: Theorem(name, (*goals, *labelled.values()), proof, labels)

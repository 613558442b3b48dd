"""A theorem: statements, and a function that must return a checked step for each of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from taylorcert.claims import Claim, Verdict
from taylorcert.theorems.core.evaluate import counterexample
from taylorcert.theorems.core.notation import PLAIN
from taylorcert.theorems.core.statements import ProofError, Statement, need
from taylorcert.theorems.core.steps import Basis, Step

Proof = Callable[..., Sequence[Step]]


@dataclass(frozen=True)
class Line:
    """A step as it is listed: numbered from 1, with the numbers of the lines it uses."""

    number: int
    step: Step
    uses: tuple[int, ...]

    @property
    def justification(self) -> str:
        kind = f"{self.step.basis}: " if self.step.basis in (Basis.RULE, Basis.THEOREM) else ""
        uses = f", from {', '.join(map(str, self.uses))}" if self.uses else ""
        return f"{kind}{self.step.reason}{uses}"

    def __str__(self) -> str:
        return f"{self.number}. {PLAIN.statement(self.step.statement)}  [{self.justification}]"


@dataclass(frozen=True)
class Theorem:
    """The proof is handed the goals, so a changed goal goes through the same steps."""

    name: str
    goals: tuple[Statement, ...]
    proof: Proof

    @property
    def idea(self) -> str:
        """The route in words, from the proof's docstring. Unlike the steps, it is not checked."""
        return " ".join((self.proof.__doc__ or "").split())

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The checked step for each goal. Raises ProofError if the proof does not go through."""
        steps = tuple(self.proof(*self.goals))
        need(steps and all(isinstance(step, Step) for step in steps), "a proof must return steps")
        need(tuple(s.statement for s in steps) == self.goals, "the proof shows something else")
        return steps

    @cached_property
    def parts(self) -> tuple[Step, ...]:
        """The goals as steps for later proofs to cite."""
        return tuple(Step(step.statement, Basis.THEOREM, self.name) for step in self.steps)

    def lines(self) -> list[Line]:
        """Every step that the goals rest on, each after its premises."""
        lines: dict[Statement, Line] = {}

        def number(step: Step) -> int:
            if step.basis is Basis.INSTANCE:
                return number(step.premises[0])
            if step.statement not in lines:
                uses = tuple(sorted({number(premise) for premise in step.premises}))
                lines.setdefault(step.statement, Line(len(lines) + 1, step, uses))
            return lines[step.statement].number

        for step in self.steps:
            number(step)
        return list(lines.values())

    def check(self) -> Claim:
        statement = PLAIN.statements(self.goals)
        try:
            self.lines()
        except ProofError as error:
            for goal in self.goals:
                if point := counterexample(goal):
                    detail = f"false: {PLAIN.statement(goal)}"
                    return Claim(self.name, statement, Verdict.REFUTED, detail, point)
            return Claim(self.name, statement, Verdict.UNDECIDED, str(error))
        return Claim(self.name, statement, Verdict.PROVED)


def theorem(name: str, *goals: Statement) -> Callable[[Proof], Theorem]:
    """Decorate a proof with the stable name and the statements of its theorem."""
    return lambda proof: Theorem(name, goals, proof)

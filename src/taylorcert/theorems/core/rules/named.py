"""What makes a rule.

Each checks the exact shape of its premises and builds its conclusion from them. The first paragraph
of its docstring states the rule, and is printed in the report.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from taylorcert.theorems.core.statements import (
    Statement,
    need,
)
from taylorcert.theorems.core.steps import Basis, Step

RULES: dict[str, str] = {}
"""Each rule's name, and what it says."""


def rule(name: str) -> Callable[[Callable[..., Statement]], Callable[..., Step]]:
    """Make a rule of a function that takes the statements of steps and returns a conclusion."""

    def register(conclude: Callable[..., Statement]) -> Callable[..., Step]:
        RULES[name] = " ".join((conclude.__doc__ or "").split("\n\n")[0].split())

        @wraps(conclude)
        def apply(*premises: Step, **details: Any) -> Step:
            need(all(isinstance(each, Step) for each in premises), "premises must be steps")
            conclusion = conclude(*(each.statement for each in premises), **details)
            return Step(conclusion, Basis.RULE, name, premises)

        return apply

    return register

"""Printing recorded values as statements. A language adds its own spelling."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from taylorcert.schemes.values import CONDITIONS, Value, fusible, steps, uses

_INFIX = ("+", "-", "*", "/", *CONDITIONS)
_BRIEF = ("neg", "not", "abs", "cast", *CONDITIONS)  # Not worth a line of their own.


class Printer(ABC):
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[Value, str] = {}
        self._temporaries = 0

    def expressions(self, results: Sequence[Value]) -> list[str]:
        """Print the statements that the results need, and return an expression for each."""
        values = steps(results, self.names)
        used, texts = uses(values), dict(self.names)
        # Clang fuses a product only into a sum in the same statement.
        inline = {fusible(each, used) for each in values}
        inline |= {each for each in values if each.op in _BRIEF and used[each] == 1}
        inline = {each for each in inline if each not in set(results)}
        inline |= {each for each in results if not used[each]}
        for value in values:
            texts[value] = self.spelled(value, [texts[each] for each in value.args])
            if value.args and (value not in inline or value.note):
                texts[value] = self.define(value, texts[value])
        return [texts[each] for each in results]

    def define(self, value: Value, expression: str) -> str:
        self._temporaries += not value.name
        self.names[value] = value.name or f"t{self._temporaries}"
        self.lines += [self.comment(value.note)] if value.note else []
        self.lines.append(self.definition(value, self.names[value], expression))
        return self.names[value]

    def spelled(self, value: Value, args: list[str]) -> str:
        if not value.args:
            return value.name if value.op == "variable" else self.literal(value)
        if value.op in ("+", "-") and value.args[1].op == "constant" and args[1].startswith("-"):
            return f"{args[0]} {'-' if value.op == '+' else '+'} {args[1][1:]}"
        if value.op in _INFIX:
            return f" {value.op} ".join(args)
        return f"-{args[0]}" if value.op == "neg" else self.call(value, args)

    @abstractmethod
    def literal(self, constant: Value) -> str: ...

    @abstractmethod
    def call(self, value: Value, args: list[str]) -> str:
        """An operation that is spelled differently in each language."""

    @abstractmethod
    def definition(self, value: Value, name: str, expression: str) -> str: ...

    @abstractmethod
    def comment(self, text: str) -> str: ...

"""The blocks of docs/api.md, from the signatures and docstrings of the public names."""

import dataclasses
import inspect
import re

import taylorcert as tc
import taylorcert.torch
from taylorcert import audit
from taylorcert.audit.exp_code.report import ExpReport
from taylorcert.audit.poly.bound import Bound
from taylorcert.audit.poly.report import PolynomialReport
from taylorcert.claims import Claim, Report
from taylorcert.minima.minimum import Minimum
from taylorcert.tables.rows import Table

RESULTS = Minimum, Table, Report, Claim, PolynomialReport, Bound, ExpReport


def blocks():
    yield (
        "Bad input raises `taylorcert.InputError`, a `ValueError` whose message is one line. "
        "`progress` is called with the work done and the total."
    )
    for module in (tc, taylorcert.torch, audit):
        yield f"## {module.__name__}"
        for name in module.__all__:
            if name not in ("InputError", "__version__"):
                yield from _entry(name + _parameters(getattr(module, name)), getattr(module, name))
    yield "## Results"
    for result in RESULTS:
        yield from _entry(None, result)
        yield "Has " + ", ".join(f"`{name}`" for name in _members(result)) + "."


def _entry(signature, thing):
    yield f"### {thing.__name__}"
    if signature:
        yield f"`{signature}`"
    prose, *example = re.split(r"\n\n(?=>>>)", inspect.getdoc(thing), maxsplit=1)
    yield re.sub(r"`[^`]*`|\*", lambda found: r"\*" if found[0] == "*" else found[0], prose)
    yield from (f"```text\n{text}\n```" for text in example)


def _parameters(function):
    bare = [
        each.replace(annotation=each.empty, default=None if name == "progress" else each.default)
        for name, each in inspect.signature(function).parameters.items()
    ]
    return str(inspect.Signature(bare)).replace("progress=None", "progress=…")


def _members(result):
    own = [field.name for field in dataclasses.fields(result)]
    own += [name + "()" * callable(member) for name, member in vars(result).items()]
    return [name for name in dict.fromkeys(own) if not name.startswith("_")]

"""The blocks of docs/api.md, from the signatures and docstrings of the public names."""

import inspect
import re

import taylorcert as tc
import taylorcert.jax
import taylorcert.torch
import taylorcert.transformers
from taylorcert import audit

MODULES = tc, taylorcert.torch, taylorcert.jax, taylorcert.transformers, audit


def blocks():
    yield (
        "Bad input raises `taylorcert.InputError`, a `ValueError` whose message is one line. "
        "`progress` is called with the work done and the total."
    )
    results = []
    for module in MODULES:
        yield f"## {module.__name__}"
        for name in module.__all__:
            thing = getattr(module, name)
            if name in ("InputError", "__version__"):
                continue
            if inspect.isclass(thing) and module is not taylorcert.torch:
                results.append((f"{module.__name__}.{name}", thing))
            else:
                yield f"### {name}"
                yield f"`{name}{_parameters(thing)}`"
                yield from _described(thing)
    yield "## Results"
    for name, result in results:
        yield f"### {name}"
        yield from _described(result)


def _described(thing):
    """A docstring in NumPy's style, as Markdown."""
    prose, *sections = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(thing))
    yield _escaped(prose)
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            yield f"```text\n{body}\n```"
            continue
        yield f"{title}:"
        items = re.findall(r"^(\S.*)((?:\n+ .*)*)", body, re.MULTILINE)
        yield "\n".join(_item(head, " ".join(text.split())) for head, text in items)


def _item(head, text):
    name, _, kind = head.partition(" : ")
    return f"- `{name}`" + _escaped(f" ({kind})" * bool(kind) + f": {text}" * bool(text))


def _escaped(text):
    return re.sub(r"`[^`]*`|\*", lambda found: r"\*" if found[0] == "*" else found[0], text)


def _parameters(function):
    bare = [
        each.replace(annotation=each.empty, default=... if name == "progress" else each.default)
        for name, each in inspect.signature(function).parameters.items()
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=…")

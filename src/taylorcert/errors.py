"""The error that bad input raises."""


class InputError(ValueError):
    """Input that is malformed or past a limit. The message is one line and names the cause."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text for an error message: on one line, escaped, and cut to a readable length."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def missing_extra(feature: str, package: str, extra: str) -> str:
    return f"{feature} needs {package}: pip install {package}, or taylorcert's extra [{extra}]"

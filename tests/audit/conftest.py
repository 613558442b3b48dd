from functools import partial

import pytest

from taylorcert.audit.subjects import opening
from taylorcert.audit.subjects.isolation import Unprotected


@pytest.fixture
def in_process(monkeypatch):
    """Spares a worker, for the many tests that are about verdicts and not about isolation."""
    monkeypatch.setattr(opening, "isolated", lambda recipe, _: (partial(Unprotected, recipe), None))

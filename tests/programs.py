"""Outside programs that some tests compare with or compile by."""

import os
import shutil

import pytest


def require(program):
    """The program's path. Without it the test is skipped, except in CI, where it fails."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path

"""Writing a file so that a failure never leaves half of it."""

import os
import shutil
from pathlib import Path

from taylorcert.errors import InputError


def replace_file(path: Path, content: bytes) -> None:
    """Write `content` to `path`, replacing an older file only once the new one is whole."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device must not be renamed over.
        else:
            _write_then_rename(path.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _write_then_rename(path: Path, content: bytes) -> None:
    draft = path.with_name(f".taylorcert-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

"""Keeps what a frozen encoder made of some texts, so that the next run on them need not encode again.

An entry is named by a hash and holds no text. The folder can be deleted at any time.
"""

import hashlib
import os
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from workspace.location import find_home

FOLDER = "encodings"
MOST_BYTES = 2 * 2**30

Vectors = NDArray[np.float32]


def cached(
    encoder: str, groups: Sequence[Sequence[str]], encode: Callable[[Sequence[str]], Vectors]
) -> list[Vectors]:
    """A row for each text of each group, such as a clip. `encoder` names all that decides the vectors.

    The groups that are not kept yet go to `encode` in one call. All are rounded alike, kept or not.
    """
    names = (hashlib.sha256(msgspec.json.encode((encoder, texts))).hexdigest() for texts in groups)
    paths = [_folder() / f"{name}.npy" for name in names]
    found = {path: kept for path in paths if (kept := _read(path)) is not None}
    if missing := {path: texts for path, texts in zip(paths, groups, strict=True) if path not in found}:
        vectors = encode([text for texts in missing.values() for text in texts]).astype(np.float16)
        parts = np.split(vectors, np.cumsum(list(map(len, missing.values())))[:-1])
        for path, part in zip(missing, parts, strict=True):
            found[path] = part
            _keep(path, part)
    return [found[path].astype(np.float32) for path in paths]


def _read(path: Path) -> NDArray[np.float16] | None:
    try:
        os.utime(path)
        return np.asarray(np.load(path, allow_pickle=False))
    except (OSError, ValueError, EOFError):
        return None


def _keep(path: Path, vectors: NDArray[np.float16]) -> None:
    # A full or read-only disk costs only time.
    with suppress(OSError):
        find_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name(f"{uuid.uuid4().hex}.npy")
        np.save(partial, vectors)
        partial.replace(path)


def trim(most_bytes: int = MOST_BYTES) -> None:
    """Drops the entries that were used longest ago, until the rest fit."""
    entries = []
    for path in _folder().glob("*.npy"):
        with suppress(FileNotFoundError):
            entries.append((path.stat(), path))
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > most_bytes:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return find_home() / FOLDER

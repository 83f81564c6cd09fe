"""Keeps the parts of a run that are not torch weights: one Struct as JSON, and named arrays."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from numpy.typing import NDArray
from torch import from_numpy

from models_bench.run_folder import MODEL, replacing
from models_bench.training_loop import load_tensors, save_tensors
from workspace.errors import Refused

WRITTEN = f"{MODEL}/model.json"
ARRAYS = f"{MODEL}/arrays.safetensors"

Written = TypeVar("Written", bound=Struct)


def save_parts(folder: Path, written: Struct, arrays: dict[str, NDArray[Any]]) -> None:
    (folder / MODEL).mkdir(exist_ok=True)
    with replacing(folder, WRITTEN) as path:
        path.write_bytes(msgspec.json.encode(written))
    save_tensors(folder, ARRAYS, {name: from_numpy(array) for name, array in arrays.items()})


def load_parts(folder: Path, kind: type[Written]) -> tuple[Written, dict[str, Any]]:
    try:
        written = msgspec.json.decode((folder / WRITTEN).read_bytes(), type=kind)
    except (FileNotFoundError, msgspec.DecodeError):
        raise Refused(f"{folder / WRITTEN} is missing or damaged; copy the run again.") from None
    return written, {name: tensor.numpy() for name, tensor in load_tensors(folder / ARRAYS).items()}

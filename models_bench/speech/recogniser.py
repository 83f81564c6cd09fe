"""What a recogniser is, and how to load one by a short name, a hub name, or a model's or run's folder."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import logging as hub_logging
from huggingface_hub.utils.tqdm import disable_progress_bars
from msgspec import Struct
from safetensors import SafetensorError

from annotation.releases.format import listing_of
from corpus.recognition import RECOGNISERS
from corpus.transcript import Word
from models_bench.run_folder import PLAN, RECORD, read_run
from models_bench.speech.sound import Samples
from workspace.errors import Refused

# Only safetensors weights are read, and no code that comes with them is run.
MODEL_FILES = ["*.json", "*.txt", "model.safetensors", "model-*-of-*.safetensors"]
HUB_NAMES: dict[str, str] = {name: offered.hub_name for name, offered in RECOGNISERS.items()}


class Heard(Struct):
    language: str
    words: list[list[Word]]
    """For each clip, timed from its start. A word's text opens with the space before it, if it has one."""


class Recogniser(Protocol):
    name: str
    """The model and its version, as a transcript records it."""
    detects_language: bool
    fixed_window: bool
    """Whether a short clip costs as much as the longest, so that fragments are better joined."""

    def hear(self, clips: Sequence[Samples], language: str | None) -> Heard:
        """Clips are at most `cutting.LONGEST_MS`. With no language, it finds the one that suits them all."""


class ModelFiles(NamedTuple):
    name: str
    version: str
    """The hub's commit, or a hash of a folder's weights."""
    folder: Path
    revision: str | None = None
    """None for a folder."""

    @property
    def full_name(self) -> str:
        return f"{self.name[:180]}@{self.version[:12]}"

    @property
    def source(self) -> str:
        """What `model_files` finds it by again."""
        return self.name if self.revision else str(self.folder)

    @property
    def config(self) -> dict[str, Any]:
        with self.loading():
            return msgspec.json.decode((self.folder / "config.json").read_bytes(), type=dict[str, Any])

    @property
    def is_for_ctc(self) -> bool:
        return any(kind.endswith("ForCTC") for kind in self.config.get("architectures") or ())

    @contextmanager
    def loading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, RuntimeError, SafetensorError, msgspec.DecodeError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise Refused(f"{self.name} could not be loaded: {cause}.", field="recogniser") from error


def load_recogniser(name: str) -> Recogniser:
    """Whisper does without PyTorch, which takes seconds to import, so each kind is imported here."""
    if name not in HUB_NAMES and any(Path(name, file).is_file() for file in (PLAN, RECORD)):
        from models_bench.speech.wav2vec import load_run

        if (run := read_run(Path(name))).model != "wav2vec2":
            raise Refused(f"{name} is a {run.model} run, and no speech recogniser.", field="recogniser")
        return load_run(run, Path(name))
    files = model_files(name)
    if files.config.get("model_type") == "whisper":
        from models_bench.speech.whisper import Whisper

        with files.loading():
            return Whisper(files)
    from models_bench.speech.wav2vec import load_wav2vec

    return load_wav2vec(files)


def model_files(name: str, revision: str | None = None) -> ModelFiles:
    if name not in HUB_NAMES and Path(name).is_dir():
        folder = Path(name).resolve()
        return ModelFiles(folder.name, weights_hash(_weights_in(folder, name)), folder)
    name = HUB_NAMES.get(name, name)
    hub_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        with nullcontext() if sys.stderr.isatty() else disable_progress_bars():
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=MODEL_FILES))
    except (OSError, ValueError, HfHubHTTPError) as error:
        raise Refused(
            f"The recogniser {name} could not be fetched; check its name and the connection to Hugging Face.",
            field="recogniser",
        ) from error
    _weights_in(folder, name)
    # The hub's cache names the folder after its commit.
    return ModelFiles(name, folder.name, folder, folder.name)


def weights_hash(paths: list[Path]) -> str:
    return hashlib.sha256("".join(listing_of(path).sha256 for path in paths).encode()).hexdigest()


def _weights_in(folder: Path, name: str) -> list[Path]:
    if not (weights := sorted(folder.glob("model*.safetensors"))):
        raise Refused(f"{name} has no weights in the safetensors format.", field="recogniser")
    return weights

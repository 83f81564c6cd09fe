"""What a person can say about speech recognition. The web process reads this, and loads no model."""

from importlib.util import find_spec
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from workspace.errors import Refused


class Offered(NamedTuple):
    hub_name: str
    title: str


RecogniserName = Literal["whisper-tiny", "whisper-base", "whisper-small", "whisper-turbo", "wav2vec2"]
RECOGNISERS: dict[RecogniserName, Offered] = {
    "whisper-tiny": Offered("openai/whisper-tiny", "Whisper tiny: the fastest"),
    "whisper-base": Offered("openai/whisper-base", "Whisper base"),
    "whisper-small": Offered("openai/whisper-small", "Whisper small"),
    "whisper-turbo": Offered("openai/whisper-large-v3-turbo", "Whisper large turbo: for a GPU"),
    "wav2vec2": Offered("facebook/wav2vec2-base-960h", "wav2vec 2.0: English, no punctuation"),
}
DEFAULT_RECOGNISER: RecogniserName = "whisper-small"

Cutting = Literal["silence", "reference"]
Dbfs = Annotated[float, Meta(ge=-120, le=0)]
PauseSeconds = Annotated[float, Meta(ge=0.1, le=60)]


class Silence(Struct, frozen=True, forbid_unknown_fields=True):
    """Sound is cut where it stays at or below `dbfs` for `seconds`, and no voice is heard."""

    dbfs: Dbfs = -27.0
    seconds: PauseSeconds = 1.0


def require_recognisers() -> None:
    if not all(map(find_spec, ("faster_whisper", "torch", "transformers"))):
        raise Refused('Transcription needs the models: run `pip install ".[models]"` in a clone of Earmark.')

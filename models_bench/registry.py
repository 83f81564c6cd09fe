"""Every model by name. Nothing here imports torch: a model's code loads when it is first used."""

from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

import msgspec
from msgspec import Struct

from workspace.errors import Refused

MODELS_EXTRA = ("torch", "transformers", "safetensors")


class Baseline(Struct, frozen=True):
    function: str
    """`module:name` of a function that takes a clip and gives utterance positions, best first."""
    description: str


class Trainable(Struct, frozen=True):
    package: str
    """Holds `settings:PRESETS`, which needs no torch, `training:train` and `summarizer:load`."""
    description: str

    @property
    def preset_settings(self) -> dict[str, Struct]:
        presets: dict[str, Struct] = resolve_name(f"{self.package}.settings:PRESETS")
        return presets

    @property
    def presets(self) -> tuple[str, ...]:
        """The default comes first."""
        return tuple(self.preset_settings)


BASELINES = {
    "random": Baseline("models_bench.summarize.baselines:random", "Utterances at random"),
    "lead": Baseline("models_bench.summarize.baselines:lead", "The first utterances"),
    "longest": Baseline("models_bench.summarize.baselines:longest", "The longest utterances"),
    "textrank": Baseline("models_bench.summarize.textrank:textrank", "The most central, by shared words"),
    "oracle": Baseline("models_bench.summarize.baselines:oracle", "The reference label's own picks"),
}

TRAINABLE = {
    "vqvae": Trainable("models_bench.summarize.vqvae", "StreamHover's VQ-VAE, which learns without labels"),
}


def trainable(model: str) -> Trainable:
    if model in BASELINES:
        raise Refused(f"{model} is a baseline and needs no training: score it by name.", field="model")
    if model not in TRAINABLE:
        raise Refused(f"There is no model named {model}; choose {' or '.join(TRAINABLE)}.", field="model")
    return TRAINABLE[model]


def require_installed(model: str) -> None:
    if model in BASELINES:
        return
    trainable(model)
    if not all(map(find_spec, MODELS_EXTRA)):
        raise Refused(
            f'{model} needs PyTorch and Transformers: run `pip install ".[models]"` in a clone of Earmark.',
            field="model",
        )


def resolve_settings(model: str, preset: str, settings: dict[str, Any]) -> Struct:
    """The preset with `settings` laid over it. Numbers and switches may come as text."""
    presets = trainable(model).preset_settings
    if preset not in presets:
        raise Refused(f"{model} has no preset named {preset}; choose {' or '.join(presets)}.", field="preset")
    defaults = msgspec.structs.asdict(presets[preset])
    for name in settings:
        if name not in defaults:
            raise Refused(
                f"{model} has no setting named {name}; it has {', '.join(defaults)}.", field="settings"
            )
    try:
        return msgspec.convert(defaults | settings, type(presets[preset]), strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace(" - at `$.", " for `")
        raise Refused(f"A setting is wrong: {problem}.", field="settings") from None


def check_settings(model: str, preset: str, settings: dict[str, Any]) -> None:
    resolve_settings(model, preset, settings)

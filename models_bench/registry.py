"""Every model by name. Nothing here imports torch: a model's code loads when it is first used.

A trainable model is a package with three modules:

- `settings` needs no torch. Its `PRESETS` maps `default` and `paper` to a Struct of settings. Where
  several models share a package, it maps each model's name to such a map: `PRESETS["t5"]["default"]`.
- `training:train(plan, release, out, progress)` returns `provenance.run_record(…)`.
- By task: `summarizer:load` gives a `Summarizer`, `extractor:load(folder)` an `Extractor`,
  `boundaries:load(folder)` a `Segmenter`, and `writer:load(run, folder)` a `Writer`.
"""

from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar, cast

import msgspec
from msgspec import Struct

from corpus.recognition import RECOGNISERS
from models_bench.run_folder import Level
from workspace.errors import Refused
from workspace.wording import listed

MODELS_EXTRA = ("torch", "transformers", "safetensors")

Shape = TypeVar("Shape", bound=Struct)
Task = Literal["summaries", "keyphrases", "boundaries", "teasers", "transcripts", "hierarchies"]


class TaskRow(Struct, frozen=True):
    """The rest of a task is in the module of its name in `models_bench.tasks`."""

    table: str | None
    """The release's table that it is scored against. None for a task with levels, which each have one."""
    fields: tuple[str, ...]
    """A file of predictions is for the first task that has one of its fields here."""


TASKS: dict[Task, TaskRow] = {
    "summaries": TaskRow("summaries", ("clip", "extract")),
    "keyphrases": TaskRow(None, ("keyphrases",)),
    "boundaries": TaskRow(None, ("first",)),
    "teasers": TaskRow("recordings", ("text",)),
    "transcripts": TaskRow("recordings", ("transcript",)),
    "hierarchies": TaskRow("recordings", ("short",)),
}


class Baseline(Struct, frozen=True):
    function: str
    """`module:name` of what a run of that task loads as. Empty where the task's scorer knows it by name."""
    description: str
    learns: bool = False
    """Then the function takes a release and a level, and gives one of those."""
    on_request: bool = False
    """It downloads a model or takes minutes, so a leaderboard scores it only when asked to."""
    needs: tuple[str, ...] = ()
    """Modules of the `models` extra that it imports."""


class Trainable(Struct, frozen=True):
    task: Task
    package: str
    description: str
    variant: str | None = None
    """Its key in `PRESETS`, where several models share a package."""
    needs: tuple[str, ...] = ()
    """Modules of the `models` extra that only some models import."""

    @property
    def preset_settings(self) -> dict[str, Struct]:
        presets = resolve_name(f"{self.package}.settings:PRESETS")
        return cast(dict[str, Struct], presets[self.variant] if self.variant else presets)

    @property
    def presets(self) -> tuple[str, ...]:
        """The default comes first."""
        return tuple(self.preset_settings)


_SUMMARIZE, _KEYPHRASE, _TEASER = "models_bench.summarize", "models_bench.keyphrase", "models_bench.teaser"

BASELINES: dict[Task, dict[str, Baseline]] = {
    "summaries": {
        "random": Baseline(f"{_SUMMARIZE}.baselines:random", "Utterances at random"),
        "lead": Baseline(f"{_SUMMARIZE}.baselines:lead", "The first utterances"),
        "longest": Baseline(f"{_SUMMARIZE}.baselines:longest", "The longest utterances"),
        "sumbasic": Baseline(f"{_SUMMARIZE}.sumbasic:sumbasic", "Those with the clip's commonest words"),
        "lexrank": Baseline(f"{_SUMMARIZE}.lexrank:lexrank", "The most central, by TF-IDF cosine"),
        "textrank": Baseline(f"{_SUMMARIZE}.textrank:textrank", "The most central, by shared words"),
        "flucovrank": Baseline(
            f"{_SUMMARIZE}.flucovrank.summarizer:flucovrank",
            "FluCovRank, which fuses like utterances into sentences",
            on_request=True,
            needs=(*MODELS_EXTRA, "sklearn", "pocketsphinx", "textblob"),
        ),
        **{
            f"{name}-summarizer": Baseline(
                f"{_SUMMARIZE}.abstractive.summarizer:{name}",
                description,
                on_request=True,
                needs=MODELS_EXTRA,
            )
            for name, description in (
                ("bart", "BART-large-cnn, as it comes"),
                ("t5", "T5-small, as it comes"),
            )
        },
        "oracle": Baseline(f"{_SUMMARIZE}.baselines:oracle", "The reference label's own picks"),
    },
    "keyphrases": {
        "tfidf": Baseline(f"{_KEYPHRASE}.baselines:tfidf", "Phrases frequent here and rare elsewhere"),
        "yake": Baseline(f"{_KEYPHRASE}.baselines:yake", "YAKE, from word statistics in the segment"),
        "commonest": Baseline(f"{_KEYPHRASE}.baselines:commonest", "The commonest training phrases", True),
        "oracle": Baseline(f"{_KEYPHRASE}.baselines:oracle", "The reference label's own phrases"),
    },
    "boundaries": {
        "no-boundary": Baseline(f"{_KEYPHRASE}.baselines:no_boundary", "The whole recording as one segment"),
        "even": Baseline(f"{_KEYPHRASE}.baselines:even", "Evenly spaced, as often as in training", True),
    },
    "teasers": {
        "first-words": Baseline(f"{_TEASER}.baselines:first_words", "The first 50 words"),
        "untuned": Baseline(
            f"{_TEASER}.baselines:untuned",
            "The default's base model, as it comes",
            on_request=True,
            needs=MODELS_EXTRA,
        ),
    },
    "transcripts": {
        **{name: Baseline("", offered.title, on_request=True) for name, offered in RECOGNISERS.items()},
        "recognised": Baseline("", "The recognised transcripts that the release holds", on_request=True),
    },
    "hierarchies": {
        "hierarchy": Baseline(
            "models_bench.hierarchy.loading:Builders",
            "Long, Medium and Short summaries, from pretrained models",
            on_request=True,
            needs=(*MODELS_EXTRA, "sklearn"),
        ),
    },
}
BASELINE_NAMES = tuple(dict.fromkeys(name for baselines in BASELINES.values() for name in baselines))

# The pages offer each task's first model by default.
TRAINABLE = {
    "ranker": Trainable(
        "summaries",
        f"{_SUMMARIZE}.ranker",
        "Earmark's own extractor, which learns from labels",
        needs=("lightgbm", "sklearn"),
    ),
    "vqvae": Trainable("summaries", f"{_SUMMARIZE}.vqvae", "StreamHover's VQ-VAE, which needs no labels"),
    "quantized-transformer": Trainable(
        "summaries",
        f"{_SUMMARIZE}.quantized",
        "The Quantized Transformer, which needs no labels",
        needs=("sklearn",),
    ),
    "bart-summarizer": Trainable(
        "summaries", f"{_SUMMARIZE}.abstractive", "BART, to write abstracts", "bart"
    ),
    "t5-summarizer": Trainable("summaries", f"{_SUMMARIZE}.abstractive", "T5, to write abstracts", "t5"),
    "keyphraser": Trainable(
        "keyphrases", f"{_KEYPHRASE}.keyphraser", "Earmark's own default", needs=("lightgbm",)
    ),
    "gpt2": Trainable("keyphrases", f"{_KEYPHRASE}.generator", "GPT-2, tuned to write phrases", "gpt2"),
    "bart": Trainable("keyphrases", f"{_KEYPHRASE}.generator", "BART, tuned to write phrases", "bart"),
    "t5": Trainable("keyphrases", f"{_KEYPHRASE}.generator", "T5, tuned to write phrases", "t5"),
    "one2set": Trainable("keyphrases", f"{_KEYPHRASE}.one2set", "One2Set, which writes phrases as a set"),
    "segnet": Trainable("keyphrases", f"{_KEYPHRASE}.segnet", "SEG-NET, which selects, tags and writes"),
    "segmenter": Trainable(
        "boundaries",
        f"{_KEYPHRASE}.segmenter",
        "Proposes where segments start",
        needs=("lightgbm", "sklearn"),
    ),
    "teaser": Trainable("teasers", _TEASER, "Writes a recording's description", needs=("lightgbm",)),
    "wav2vec2": Trainable(
        "transcripts",
        "models_bench.speech",
        "wav2vec 2.0, tuned on the release's audio",
        needs=("faster_whisper",),
    ),
}


def is_baseline(name: str) -> bool:
    return name in BASELINE_NAMES


def trainable(model: str) -> Trainable:
    if model in TRAINABLE:
        return TRAINABLE[model]
    if is_baseline(model):
        if model in BASELINES["hierarchies"]:
            raise Refused(f"{model} needs no training: run `earmark predict {model} FILE`.", field="model")
        raise Refused(f"{model} is a baseline and needs no training: score it by name.", field="model")
    raise Refused(f"There is no model named {model}; choose from {', '.join(TRAINABLE)}.", field="model")


def level_of(model: str, level: Level | None) -> Level | None:
    return level_for(trainable(model).task, model, level)


def level_for(task: Task, system: str, level: Level | None) -> Level | None:
    """Paragraphs unless told, and none for a task without levels."""
    if TASKS[task].table is None:
        return level or "paragraphs"
    if level:
        raise Refused(f"{system} gives {task}, so it takes no level.", field="level")
    return None


def require_installed(model: str) -> None:
    require_modules(model, MODELS_EXTRA + trainable(model).needs)


def require_modules(model: str, modules: tuple[str, ...]) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise Refused(
            f'{model} needs {listed(missing)}: run `pip install ".[models]"` in a clone of Earmark.',
            field="model",
        )


def resolve_settings(model: str, preset: str, settings: dict[str, Any]) -> Struct:
    return laid_over(model, trainable(model).preset_settings, preset, settings)


def laid_over(model: str, presets: dict[str, Shape], preset: str, settings: dict[str, Any]) -> Shape:
    """The preset with `settings` laid over it. Numbers and switches may come as text."""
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

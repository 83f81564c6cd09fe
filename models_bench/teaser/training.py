"""Fine-tunes a language model to write a recording's description from its transcript."""

from pathlib import Path
from random import Random

import msgspec

from corpus.text.forms import clean
from corpus.text.language import language
from models_bench.fitting import Fitting
from models_bench.model_files import save_parts
from models_bench.pretrained import language_warning, load_generator
from models_bench.run_folder import RunPlan, RunRecord
from models_bench.seq2seq.model import Seq2Seq
from models_bench.seq2seq.tuning import fine_tune
from models_bench.teaser.names import Vocabulary, whole_words, without_speaker
from models_bench.teaser.reading import digest, opening
from models_bench.teaser.salience import Salience, grams_of
from models_bench.teaser.settings import Settings
from models_bench.teaser.talks import Described, described_talks, in_form
from models_bench.teaser.writer import Learned
from workspace.errors import Refused
from workspace.progress import Progress

MOST_TALKS_COUNTED = 5000
"""For the tallies of words, which then take the same time on any corpus."""


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    fitting = Fitting(plan, settings, release, folder, progress)
    usable = _usable(release, settings, fitting)
    if warning := language_warning(settings.base_model, {talk.language for talk, _ in usable}):
        fitting.note(warning)
    progress.log(f"Loading {settings.base_model}.")
    pretrained = load_generator(settings.base_model, dropout=settings.dropout)
    model = Seq2Seq(pretrained, settings)
    # Flan-T5's output layer is not tied to its embeddings, and is a quarter of the weights that would train.
    model.network.get_output_embeddings().requires_grad_(settings.train_embeddings)

    Random(plan.seed).shuffle(usable)
    reached = fitting.reach(range(len(usable)))
    counted = range(min(len(usable), MOST_TALKS_COUNTED))
    examples = {at: _example(usable[at], settings, plan.seed) for at in dict.fromkeys([*counted, *reached])}
    vocabulary = Vocabulary.learn(
        (sentence for at in counted for sentence in _sentences(usable[at])),
        whole_words(pretrained.tokenizer),
    )
    salience = None
    if settings.reads == "digest" or settings.drafts > 1:
        salience = Salience.learn([examples[at] for at in counted], plan.seed, progress)
    save_parts(folder, Learned(vocabulary, salience.tallies if salience else None), {})

    inputs = []
    for done, at in enumerate(reached):
        progress.advance("Choosing what to read", done, len(reached))
        talk, target = examples[at]
        if salience and settings.reads == "digest":
            own = set(grams_of(language(talk.language).words(target))) if at in counted else None
            inputs.append(digest(talk, salience, settings.input_tokens, own))
        else:
            inputs.append(opening(talk, settings.input_tokens))
    targets = [_target(examples[at], usable[at].talk.group) for at in reached]
    fitting.findings["training_talks"] = len(reached)
    fine_tune(fitting, model, inputs, targets, what="talks")
    return fitting.record(
        trained_on=[usable[at].talk.id for at in sorted(examples)],
        base_model=model.name,
        revision=model.revision,
        packages=["lightgbm"],
    )


def _usable(release: Path, settings: Settings, fitting: Fitting) -> list[Described]:
    described = list(described_talks(release, "train"))
    if not described:
        raise Refused(
            "No recording in the release's train split has a description; add some and release again."
        )
    if settings.form != "recognised":
        return described
    heard = [each for each in described if each.talk.recognised]
    if not heard:
        raise Refused(
            "form=recognised needs recognised transcripts in the train split; "
            "transcribe its recordings and release again, or use form=asr-like.",
            field="settings",
        )
    if unheard := len(described) - len(heard):
        fitting.note(
            f"Left out for want of a recognised transcript: {unheard:,} of {len(described):,} training talks."
        )
    return heard


def _sentences(described: Described) -> list[str]:
    spoken = language(described.talk.language)
    return [*in_form(described.talk, "clean").utterances, *spoken.sentences(described.description)]


def _example(described: Described, settings: Settings, seed: int) -> Described:
    talk = in_form(described.talk, settings.form)
    if not settings.title_and_group or Random(f"{seed}/{talk.id}").random() < settings.transcript_alone:
        talk = talk.transcript_alone()
    return Described(talk, clean(described.description, language(talk.language)))


def _target(example: Described, group: str) -> str:
    spoken = language(example.talk.language)
    if example.talk.group:
        return example.description
    return without_speaker(example.description, clean(group, spoken), spoken)

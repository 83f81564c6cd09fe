"""Trains One2Set from scratch."""

from pathlib import Path

import msgspec

from models_bench.keyphrase.neural.training import Training
from models_bench.keyphrase.neural.vocabulary import Source, Vocabulary
from models_bench.keyphrase.one2set.examples import example, opening
from models_bench.keyphrase.one2set.model import One2Set
from models_bench.keyphrase.one2set.settings import Settings
from models_bench.run_folder import RunPlan, RunRecord
from workspace.progress import Progress


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    training = Training(plan, settings, release, folder, progress)
    texts, cut = zip(*(opening(passage, settings) for passage in training.passages), strict=True)
    training.count("truncated_training_passages", sum(cut), f"were cut to {settings.input_words:,} words")
    vocabulary = Vocabulary.commonest(settings.vocabulary, texts, training.passages)
    vocabulary.write(folder)

    made = (
        example(Source(words, passage, vocabulary), passage.keyphrases, settings)
        for words, passage in zip(texts, training.passages, strict=True)
    )
    examples, short = zip(*made, strict=True)
    training.count("truncated_phrase_lists", sum(short), "had a phrase that no slot could take")
    model = One2Set(len(vocabulary), settings)
    training.fit(model, model.losses, examples, list(map(len, texts)))
    return training.finish(packages=["scipy"])

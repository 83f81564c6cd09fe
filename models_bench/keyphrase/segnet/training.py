"""Trains SEG-NET's selector and its extractor-generator from scratch, side by side."""

from itertools import chain
from pathlib import Path

import msgspec

from models_bench.keyphrase.neural.training import Training
from models_bench.keyphrase.neural.vocabulary import Vocabulary
from models_bench.keyphrase.segnet.examples import example, sentences_in_parts
from models_bench.keyphrase.segnet.model import SegNet
from models_bench.keyphrase.segnet.settings import Settings
from models_bench.run_folder import RunPlan, RunRecord
from workspace.progress import Progress


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    training = Training(plan, settings, release, folder, progress)
    texts = []
    for passage in training.passages:
        texts.append(sentences_in_parts(passage, settings))
        progress.advance("Reading", len(texts), len(training.passages))
    vocabulary = Vocabulary.commonest(settings.vocabulary, map(chain.from_iterable, texts), training.passages)
    vocabulary.write(folder)

    examples, cut = [], 0
    for passage, sentences in zip(training.passages, texts, strict=True):
        made, was_cut = example(passage, sentences, vocabulary, settings)
        examples.append(made)
        cut += was_cut
        progress.advance("Finding the phrases", len(examples), len(texts))
    training.count(
        "truncated_phrase_lists", cut, f"had their absent phrases cut to {settings.output_words} words"
    )
    model = SegNet(vocabulary, settings)
    lengths = [len(each.tags) for each in examples]
    training.fit(model, model.losses, examples, lengths, parts=[model.selector, model.extractor_generator])
    return training.finish()

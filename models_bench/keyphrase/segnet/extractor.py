"""A trained SEG-NET as an extractor. Its selector reads every sentence, so no input is cut."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from models_bench.batched import in_batches
from models_bench.hardware import best_device
from models_bench.keyphrase.neural.inputs import reading_input
from models_bench.keyphrase.neural.vocabulary import Vocabulary
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.keyphrase.segnet.examples import Selection, select, sentences_in_parts
from models_bench.keyphrase.segnet.model import SegNet
from models_bench.keyphrase.segnet.settings import Settings
from models_bench.run_folder import read_run
from models_bench.training_loop import load_weights
from workspace.progress import QUIET, Progress


def load(folder: Path) -> Extractor:
    settings, vocabulary = msgspec.convert(read_run(folder).settings, Settings), Vocabulary.read(folder)
    model = SegNet(vocabulary, settings).to(best_device()).eval()
    load_weights(model, folder)

    def selection_of(passage: Passage) -> Selection:
        sentences = sentences_in_parts(passage, settings)
        lengths = list(map(len, sentences))
        scores = [0.0] * len(sentences)
        if sum(lengths) > settings.input_words:
            scores = in_batches(lambda batch: model.selector(batch).tolist(), sentences, lengths, QUIET)
        return select(passage, sentences, scores, vocabulary, settings.input_words)

    def phrases_of(passages: list[Passage]) -> list[list[str]]:
        selections = list(map(selection_of, passages))
        written = model.extractor_generator.write(selections)
        return [each.source.ranked(phrases) for each, phrases in zip(selections, written, strict=True)]

    def extract(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
        return in_batches(phrases_of, passages, [len(passage.text) for passage in passages], progress)

    return reading_input(extract, settings, folder)

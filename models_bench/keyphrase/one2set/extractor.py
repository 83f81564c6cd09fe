"""A trained One2Set as an extractor."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from models_bench.batched import in_batches, log_truncation
from models_bench.hardware import best_device
from models_bench.keyphrase.neural.inputs import reading_input
from models_bench.keyphrase.neural.vocabulary import Source, Vocabulary
from models_bench.keyphrase.one2set.examples import opening
from models_bench.keyphrase.one2set.model import One2Set
from models_bench.keyphrase.one2set.settings import Settings
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.run_folder import read_run
from models_bench.training_loop import load_weights
from workspace.progress import Progress


def load(folder: Path) -> Extractor:
    settings, vocabulary = msgspec.convert(read_run(folder).settings, Settings), Vocabulary.read(folder)
    model = One2Set(len(vocabulary), settings).to(best_device()).eval()
    load_weights(model, folder)

    def phrases_of(sources: list[Source]) -> list[list[str]]:
        return list(map(Source.ranked, sources, model.write([source.numbers for source in sources])))

    def extract(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
        openings = [opening(passage, settings) for passage in passages]
        log_truncation(
            sum(cut for _, cut in openings), len(passages), f"{settings.input_words:,} words", progress
        )
        sources = [
            Source(words, each, vocabulary) for (words, _), each in zip(openings, passages, strict=True)
        ]
        return in_batches(phrases_of, sources, [len(source.words) for source in sources], progress)

    return reading_input(extract, settings, folder)

"""A fine-tuned generator as an extractor."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from corpus.text.language import language
from models_bench.batched import in_batches, log_truncation
from models_bench.keyphrase.generator.phrases import CUE, phrases_of
from models_bench.keyphrase.generator.settings import Settings
from models_bench.keyphrase.neural.inputs import reading_input
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.metrics.keyphrases import distinct
from models_bench.pretrained import language_warning
from models_bench.run_folder import read_run
from models_bench.seq2seq.tuning import load_tuned
from workspace.progress import Progress


def load(folder: Path) -> Extractor:
    run = read_run(folder)
    settings = msgspec.convert(run.settings, Settings)
    model = load_tuned(run, folder, settings, CUE)

    def extract(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
        if warning := language_warning(model.name, {passage.language for passage in passages}):
            progress.log(warning)
        sources = model.prompts.sources([passage.text for passage in passages])
        limit = f"{model.prompts.input_tokens:,} tokens"
        log_truncation(sum(source.cut for source in sources), len(sources), limit, progress)
        ids = [source.ids for source in sources]
        written = in_batches(model.write, ids, list(map(len, ids)), progress)
        return [
            list(distinct(phrases_of(tokens, model.prompts), language(passage.language)).values())
            for tokens, passage in zip(written, passages, strict=True)
        ]

    return reading_input(extract, settings, folder)

"""A fine-tuned generator as an extractor."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch

from corpus.text.language import language
from models_bench.hardware import best_device, has_bfloat16
from models_bench.keyphrase.generator.model import Generator
from models_bench.keyphrase.generator.settings import Settings
from models_bench.keyphrase.neural.inputs import reading_input
from models_bench.keyphrase.neural.prediction import in_batches, log_truncation
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.metrics.keyphrases import distinct
from models_bench.pretrained import language_warning, load_generator
from models_bench.run_folder import read_run
from models_bench.training_loop import load_weights
from workspace.progress import Progress


def load(folder: Path) -> Extractor:
    run = read_run(folder)
    settings = msgspec.convert(run.settings, Settings)
    pretrained = load_generator(run.base_model or settings.base_model, revision=run.base_model_revision)
    model, device = Generator(pretrained, settings), best_device()
    load_weights(model, folder)
    model.to(device, torch.bfloat16 if settings.bfloat16 and has_bfloat16(device) else torch.float32).eval()

    def extract(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
        if warning := language_warning(pretrained.name, {passage.language for passage in passages}):
            progress.log(warning)
        sources = model.prompts.sources([passage.text for passage in passages])
        limit = f"{model.prompts.input_tokens:,} tokens"
        log_truncation(sum(source.cut for source in sources), len(sources), limit, progress)
        ids = [source.ids for source in sources]
        written = in_batches(model.write, ids, list(map(len, ids)), progress)
        return [
            list(distinct(model.prompts.phrases(tokens), language(passage.language)).values())
            for tokens, passage in zip(written, passages, strict=True)
        ]

    return reading_input(extract, settings, folder)

"""Fine-tunes GPT-2, BART or T5 to write a passage's phrases, most important first."""

from pathlib import Path

import msgspec

from models_bench.keyphrase.generator.phrases import CUE, joined
from models_bench.keyphrase.generator.settings import Settings
from models_bench.keyphrase.neural.training import Training
from models_bench.pretrained import language_warning, load_generator
from models_bench.run_folder import RunPlan, RunRecord
from models_bench.seq2seq.model import Seq2Seq
from models_bench.seq2seq.tuning import fine_tune
from workspace.progress import Progress


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    training = Training(plan, settings, release, folder, progress)
    if warning := language_warning(settings.base_model, {passage.language for passage in training.passages}):
        training.note(warning)
    progress.log(f"Loading {settings.base_model}.")
    pretrained = load_generator(settings.base_model, dropout=settings.dropout)
    model = Seq2Seq(pretrained, settings, CUE)
    texts = [passage.text for passage in training.passages]
    answers = [joined(passage.keyphrases) for passage in training.passages]
    fine_tune(training, model, texts, answers, what=str(plan.level))
    return training.finish(pretrained.name, pretrained.revision)

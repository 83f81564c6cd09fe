"""Fine-tunes GPT-2, BART or T5 to write a passage's phrases, most important first."""

from pathlib import Path

import msgspec

from models_bench.keyphrase.generator.model import Generator
from models_bench.keyphrase.generator.settings import Settings
from models_bench.keyphrase.neural.training import Training
from models_bench.pretrained import language_warning, load_generator
from models_bench.run_folder import RunPlan, RunRecord
from workspace.progress import Progress


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    training = Training(plan, settings, release, folder, progress)
    if warning := language_warning(settings.base_model, {passage.language for passage in training.passages}):
        training.note(warning)
    progress.log(f"Loading {settings.base_model}.")
    pretrained = load_generator(settings.base_model, dropout=settings.dropout)
    model = Generator(pretrained, settings)

    sources = model.prompts.sources([passage.text for passage in training.passages])
    targets = model.prompts.targets([passage.keyphrases for passage in training.passages])
    training.count(
        "truncated_training_passages",
        sum(source.cut for source in sources),
        f"were cut to {model.prompts.input_tokens:,} tokens",
    )
    training.count(
        "truncated_phrase_lists",
        sum(target.cut for target in targets),
        f"had their phrases cut to {settings.output_tokens:,} tokens",
    )
    examples = [(source.ids, target.ids) for source, target in zip(sources, targets, strict=True)]
    training.fit(model, model.losses, examples, [len(source) + len(target) for source, target in examples])
    return training.record(pretrained.name, pretrained.revision)

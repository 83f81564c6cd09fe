"""Fine-tunes a language model on pairs of texts, and loads the finished run."""

from collections.abc import Sequence
from pathlib import Path

from models_bench.fitting import Fitting
from models_bench.pretrained import load_generator
from models_bench.run_folder import RunRecord
from models_bench.seq2seq.model import Seq2Seq
from models_bench.seq2seq.prompts import CUE
from models_bench.seq2seq.settings import Writing
from models_bench.training_loop import load_weights


def fine_tune(
    fitting: Fitting, model: Seq2Seq, inputs: Sequence[str], answers: Sequence[str], *, what: str = "inputs"
) -> None:
    """Saves the weights, and notes how many texts were cut. `what` names the inputs in the notes."""
    sources, targets = model.prompts.sources(inputs), model.prompts.targets(answers)
    for finding, texts, predicate in (
        ("passages", sources, f"were cut to {model.prompts.input_tokens:,} tokens"),
        ("answers", targets, f"had their answer cut to {model.prompts.output_tokens:,} tokens"),
    ):
        fitting.findings[f"truncated_training_{finding}"] = cut = sum(text.cut for text in texts)
        if cut:
            fitting.note(f"{cut:,} of {len(texts):,} training {what} {predicate}.")
    examples = [(source.ids, target.ids) for source, target in zip(sources, targets, strict=True)]
    fitting.fit(model, model.losses, examples, [len(source) + len(target) for source, target in examples])


def load_tuned(run: RunRecord, folder: Path, settings: Writing, cue: str = CUE) -> Seq2Seq:
    """Ready to write."""
    pretrained = load_generator(run.base_model or settings.base_model, revision=run.base_model_revision)
    model = Seq2Seq(pretrained, settings, cue)
    load_weights(model, folder)
    return model.ready()

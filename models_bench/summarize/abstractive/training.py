"""Pins BART or T5 with its settings, and fine-tunes it on the clips' abstracts if `steps` asks for that."""

from pathlib import Path

import msgspec

from models_bench.fitting import Fitting
from models_bench.pretrained import language_warning, load_generator
from models_bench.run_folder import RunPlan, RunRecord
from models_bench.seq2seq.model import Seq2Seq
from models_bench.seq2seq.tuning import fine_tune
from models_bench.summarize.abstractive.settings import Settings
from models_bench.summarize.abstractive.summarizer import input_of
from models_bench.summarize.clips import labelled_clips
from workspace.errors import Refused
from workspace.progress import Progress


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    fitting, clips = Fitting(plan, settings, release, folder, progress), []
    if settings.steps == 0:
        fitting.note("As in the paper, the model was not fine-tuned. The setting steps does that.")
    elif not (clips := fitting.reach([c for c in labelled_clips(release, "train") if c.abstract])):
        raise Refused("The release's train split has no clip with an abstract; write some and release again.")
    if warning := language_warning(settings.base_model, {clip.language for clip in clips}):
        fitting.note(warning)
    progress.log(f"Loading {settings.base_model}.")
    model = Seq2Seq(load_generator(settings.base_model, dropout=settings.dropout), settings)
    if clips:
        inputs = [input_of(clip, settings) for clip in clips]
        fine_tune(fitting, model, inputs, [clip.abstract for clip in clips], what="clips")
    recordings = [clip.recording for clip in clips]
    return fitting.record(trained_on=recordings, base_model=model.name, revision=model.revision)

"""A trained segmenter: how it proposes boundaries, and how it is kept in a run folder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict
from scipy.special import expit

from models_bench.frozen_encoder import FrozenEncoder
from models_bench.keyphrase.recordings import Recording, Segmenter
from models_bench.keyphrase.segmenter.cues import Cues
from models_bench.keyphrase.segmenter.placing import Placing
from models_bench.keyphrase.segmenter.signals import Floats, Signals, measure
from models_bench.model_files import load_parts, save_parts
from models_bench.pretrained import language_warning
from models_bench.run_folder import read_run
from models_bench.trees import Trees
from workspace.progress import Progress


class _Written(Struct):
    placing: Placing
    trees: str


class TrainedSegmenter(Struct):
    encoder: FrozenEncoder
    cues: Cues
    trees: Trees
    placing: Placing

    def __call__(self, recordings: Sequence[Recording], progress: Progress) -> list[list[int]]:
        if warning := language_warning(self.encoder.name, {each.language for each in recordings}):
            progress.log(warning)
        firsts = []
        for recording in recordings:
            firsts.append(self.placing.place(self.chances(recording)) if recording.utterances[1:] else [0])
            progress.advance("Finding boundaries", len(firsts), len(recordings))
        return firsts

    def chances(self, recording: Recording) -> Floats:
        """For each utterance, that it starts a segment."""
        signals = measure(recording, self.encoder)
        rows = table(signals, self.cues, self.placing.segment_utterances)
        return np.asarray(expit(self.trees.log_odds(rows)))

    def save(self, folder: Path) -> None:
        save_parts(folder, _Written(self.placing, self.trees.text), asdict(self.cues))


def table(signals: Signals, cues: Cues, segment_utterances: float) -> Floats:
    """The trees' first guess is TextTiling's (Hearst 1997): a boundary is likelier where cohesion dips."""
    guess = signals.cohesion[:, 0] - np.log(segment_utterances)
    parts = [guess, signals.cohesion, cues.columns(signals), signals.timing, signals.speakers]
    return np.column_stack(parts).astype(np.float32)


def load(folder: Path) -> Segmenter:
    run = read_run(folder)
    written, arrays = load_parts(folder, _Written)
    encoder = FrozenEncoder(str(run.base_model), run.base_model_revision)
    return TrainedSegmenter(encoder, Cues(**arrays), Trees(written.trees), written.placing)

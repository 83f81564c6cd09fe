"""A trained ranker: what it makes of a clip, and how it is kept in a run folder."""

from pathlib import Path

import numpy as np
from msgspec import Struct
from scipy.special import entr, expit
from torch import nn

from models_bench.frozen_encoder import FrozenEncoder
from models_bench.model_files import load_parts, save_parts
from models_bench.pretrained import language_warning
from models_bench.run_folder import WEIGHTS, RunRecord, read_run
from models_bench.summarize.clips import Clip, Opinion
from models_bench.summarize.ranker.chitchat import clip_row
from models_bench.summarize.ranker.cues import Cues
from models_bench.summarize.ranker.network import Network
from models_bench.summarize.ranker.signals import Floats, Signals, measure
from models_bench.summarize.ranker.wording import wording
from models_bench.training_loop import load_weights, save_tensors, weights_of
from models_bench.trees import Trees
from workspace.progress import Progress

TREES_SHARE = 0.4


class Scale(Struct):
    """Each column's mean and deviation in training."""

    means: Floats
    deviations: Floats

    def standard(self, table: Floats) -> Floats:
        return np.nan_to_num((table - self.means) / self.deviations).clip(-5, 5).astype(np.float32)


class _Written(Struct):
    trees: str
    networks: int
    picked_share: float


class Ranker(Struct, kw_only=True):
    encoder: FrozenEncoder
    in_context: bool
    rarity: Floats
    cues: Cues
    picked_share: float
    trees: Trees
    scale: Scale
    networks: list[Network]
    of_chitchat: Floats

    def __call__(self, clip: Clip) -> list[int]:
        return self.opinion(clip).ranking

    def opinion(self, clip: Clip) -> Opinion:
        if not clip.candidates:
            return Opinion(chances={}, chitchat=1.0, doubt=0.0)
        signals = measure(clip, wording(clip), meanings_of(clip, self.encoder, self.in_context), self.rarity)
        rows = table(signals, self.cues, self.picked_share)
        log_odds = self.trees.log_odds(rows)
        if self.networks:
            standard = self.scale.standard(rows)
            heard = np.mean([each.log_odds(standard, signals.meanings) for each in self.networks], axis=0)
            log_odds = TREES_SHARE * log_odds + (1 - TREES_SHARE) * heard
        chances = expit(log_odds)
        return Opinion(
            chances=dict(zip((said.index for said in clip.candidates), chances.tolist(), strict=True)),
            chitchat=float(expit(clip_row(signals, self.cues) @ self.of_chitchat)),
            doubt=float((entr(chances) + entr(1 - chances)).mean() / np.log(2)),
        )

    def save(self, folder: Path) -> None:
        arrays = {"rarity": self.rarity, "of_chitchat": self.of_chitchat}
        arrays |= {"of_phrasing": self.cues.of_phrasing, "of_meanings": self.cues.of_meanings}
        arrays |= {"means": self.scale.means, "deviations": self.scale.deviations}
        save_parts(folder, _Written(self.trees.text, len(self.networks), self.picked_share), arrays)
        save_tensors(folder, WEIGHTS, weights_of(nn.ModuleList(self.networks)))


def meanings_of(clip: Clip, encoder: FrozenEncoder, in_context: bool) -> Floats:
    texts = [said.text for said in clip.candidates]
    return encoder.embed_kept(texts) if in_context else encoder.embed_tokens(texts)


def table(signals: Signals, cues: Cues, picked_share: float) -> Floats:
    """The trees' first guess is that longer is likelier, so with few labels the ranker is `longest`."""
    lengths = signals.table[:, 0]
    guess = np.log(picked_share / (1 - picked_share)) + lengths - lengths.mean()
    return np.column_stack([guess, cues.columns(signals), signals.table]).astype(np.float32)


def load_ranker(folder: Path) -> Ranker:
    run = read_run(folder)
    written, arrays = load_parts(folder, _Written)
    networks = [
        Network(len(arrays["means"]), len(arrays["of_meanings"])).eval() for _ in range(written.networks)
    ]
    load_weights(nn.ModuleList(networks), folder)
    return Ranker(
        encoder=FrozenEncoder(str(run.base_model), run.base_model_revision),
        in_context=run.settings["in_context"],
        rarity=arrays["rarity"],
        cues=Cues(arrays["of_phrasing"], arrays["of_meanings"]),
        picked_share=written.picked_share,
        trees=Trees(written.trees),
        scale=Scale(arrays["means"], arrays["deviations"]),
        networks=networks,
        of_chitchat=arrays["of_chitchat"],
    )


def load(run: RunRecord, folder: Path, languages: set[str], progress: Progress) -> Ranker:
    if warning := language_warning(str(run.base_model), languages):
        progress.log(warning)
    return load_ranker(folder)

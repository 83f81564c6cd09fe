"""Trains the Quantized Transformer on the train split's text. It reads no label."""

import warnings
from pathlib import Path

import msgspec
import torch
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from tokenizers import Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import BPE
from tokenizers.trainers import BpeTrainer

from models_bench.batches import shortest_first
from models_bench.fitting import Fitting
from models_bench.run_folder import MODEL, RunPlan, RunRecord, replacing
from models_bench.summarize.clips import LEAST_WORDS, sample_clips, selected_clips
from models_bench.summarize.quantized.model import MARKS, UNKNOWN, QuantizedTransformer
from models_bench.summarize.quantized.settings import Settings
from models_bench.summarize.quantized.summarizer import TOKENIZER, tokenize
from workspace.errors import Refused
from workspace.progress import Progress

SEEDING_UTTERANCES = 2000
DECAY_AN_EPOCH = 0.9


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    fitting = Fitting(plan, settings, release, folder, progress)
    clips = sample_clips(selected_clips(release, "train"), settings.training_words, plan.seed)
    if not (texts := [said.text for clip in clips for said in clip.candidates]):
        raise Refused(
            f"The release's train split has no utterance of {LEAST_WORDS} words or more; "
            "add recordings and release again."
        )
    tokenizer = _learn_tokenizer(texts, settings, folder)
    utterances = tokenize(tokenizer, fitting.reach(texts), settings)
    model = QuantizedTransformer(tokenizer.get_vocab_size(), settings)
    unquantized = int(settings.unquantized * fitting.steps)

    def before_step(step: int) -> None:
        if step == unquantized + 1:
            _seed_codebook(model, utterances, plan.seed)
        model.quantized_share = min(1, max(0, step - unquantized) / max(1, settings.fade_in * fitting.steps))

    epochs_a_step = settings.batch_size * settings.accumulation / len(utterances)
    fitting.fit(
        model,
        model.losses,
        utterances,
        list(map(len, utterances)),
        before_step=before_step,
        # Over `epochs` at most, or a long run on a small corpus would stop learning.
        slowing=lambda step: DECAY_AN_EPOCH ** min(settings.epochs, int((step - 1) * epochs_a_step)),
    )
    live = set(model.codebook.distances(_vectors(model, utterances)).argmin(dim=1).tolist())
    fitting.findings |= {"training_utterances": len(utterances), "live_codes": len(live)}
    return fitting.record(trained_on=[clip.recording for clip in clips], packages=["scikit-learn"])


def _learn_tokenizer(texts: list[str], settings: Settings, folder: Path) -> Tokenizer:
    tokenizer = Tokenizer(BPE(unk_token=MARKS[UNKNOWN]))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]
    )
    trainer = BpeTrainer(vocab_size=settings.vocabulary, special_tokens=list(MARKS), show_progress=False)
    tokenizer.train_from_iterator(texts, trainer)
    (folder / MODEL).mkdir(exist_ok=True)
    with replacing(folder, TOKENIZER) as path:
        tokenizer.save(str(path))
    return tokenizer


@torch.no_grad()
def _vectors(model: QuantizedTransformer, utterances: list[list[int]]) -> torch.Tensor:
    """Of the first few, which are a fair sample since they are shuffled."""
    batches = shortest_first(list(map(len, utterances[:SEEDING_UTTERANCES])), 128)
    return torch.cat([model.vectors([utterances[at] for at in batch]).flatten(0, 1) for batch in batches])


def _seed_codebook(model: QuantizedTransformer, utterances: list[list[int]], seed: int) -> None:
    vectors, codes = _vectors(model, utterances).cpu().numpy(), model.codebook.codes
    with warnings.catch_warnings():
        # Equal vectors leave fewer clusters than were asked for, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        means = KMeans(min(len(codes), len(vectors)), init="random", n_init=1, max_iter=20, random_state=seed)
        centres = means.fit(vectors).cluster_centers_
    codes[: len(centres)] = torch.from_numpy(centres).to(codes)

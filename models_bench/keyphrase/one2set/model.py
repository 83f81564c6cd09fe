"""One2Set (Ye et al. 2021), which writes a passage's phrases as a set.

Each slot writes one phrase, or the null, and differs from the others only by its control code. Since a set
has no order, a slot's target is the phrase that it is already closest to writing.

In shapes, B is the batch, S the source's length, N the slots, T a slot's length, D the width and V the
vocabulary.
"""

from statistics import fmean

import torch
from msgspec import Struct
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn

from models_bench.batched import device_of, padded
from models_bench.keyphrase.neural.transformer import (
    CopyingOutput,
    Decoder,
    Embedding,
    Encoder,
    WordEmbedding,
    surprise,
)
from models_bench.keyphrase.neural.vocabulary import END, NULL, PADDING, START, Scored
from models_bench.keyphrase.one2set.settings import Settings


class Example(Struct):
    source: list[int]
    targets: list[list[int]]
    """N×T: the present phrases and then the absent ones, each half filled up with nulls."""


def assign(probabilities: Tensor, targets: Tensor) -> Tensor:
    """Orders `targets` (B×N×T) to suit what the slots would write first (B×N×K×(V+S)), within each half."""
    batch, slots, steps, _ = probabilities.shape
    openings = targets[:, None, :, :steps].mT.expand(-1, slots, -1, -1)  # B×slot×K×target
    counted = (openings != NULL) & (openings != PADDING)
    scores = (probabilities.gather(-1, openings) * counted).sum(2).cpu()  # B×slot×target
    order = torch.empty(batch, slots, dtype=torch.long)
    for row in range(batch):
        for half in (slice(0, slots // 2), slice(slots // 2, slots)):
            # Scores that diverged must get as far as the loss, where the training loop explains them.
            _, chosen = linear_sum_assignment(scores[row, half, half].nan_to_num().numpy(), maximize=True)
            order[row, half] = torch.from_numpy(chosen) + half.start
    return targets.take_along_dim(order[..., None].to(targets.device), dim=1)


class One2Set(nn.Module):
    def __init__(self, vocabulary: int, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.embedding = WordEmbedding(
            vocabulary, max(settings.input_words, settings.slot_words), settings.width
        )
        self.control_codes = Embedding(settings.slots, settings.width)
        self.encoder = Encoder(settings)
        self.decoder = Decoder(settings)
        self.output = CopyingOutput(vocabulary, settings.width)

    def encode(self, source: Tensor) -> Tensor:
        memory: Tensor = self.encoder(self.embedding(source), source)[-1]  # B×S×D
        return memory

    def decode(self, before: Tensor, memory: Tensor, source: Tensor) -> tuple[Tensor, Tensor]:
        """Takes the word before each, B×N×T. Gives states, and the attention of the head that copies."""
        codes = self.control_codes(torch.arange(self.settings.slots, device=source.device))  # N×D
        memories = [memory] * self.settings.layers
        states, attention = self.decoder(self.embedding(before) + codes[:, None], memories, source)
        return states, attention[:, 0]  # B×N×T×D, B×N×T×S

    def greedy(self, source: Tensor, steps: int) -> Tensor:
        """Every slot's probabilities at each step, as it takes its likeliest word: B×N×steps×(V+S)."""
        memory, by_step = self.encode(source), []
        before = torch.full((len(source), self.settings.slots, 1), START, device=source.device)
        for _ in range(steps):
            states, attention = self.decode(before, memory, source)
            by_step.append(self.output(states[:, :, -1], attention[:, :, -1], source[:, None]))
            before = torch.cat([before, by_step[-1].argmax(-1, keepdim=True)], -1)
        return torch.stack(by_step, 2)

    def losses(self, batch: list[Example]) -> dict[str, Tensor]:
        settings = self.settings
        source = padded([example.source for example in batch], PADDING, device_of(self))
        targets = torch.tensor([example.targets for example in batch], device=source.device)

        self.eval()
        with torch.no_grad():
            targets = assign(
                self.greedy(source, min(settings.assignment_words, settings.slot_words)), targets
            )
        # Autocast would otherwise reuse its gradient-free copies of the weights below.
        torch.clear_autocast_cache()
        self.train()

        before = nn.functional.pad(targets[..., :-1], (1, 0), value=START)
        states, attention = self.decode(before, self.encode(source), source)
        row, slot, _ = places = (targets != PADDING).nonzero(as_tuple=True)
        surprises = surprise(self.output(states[places], attention[places], source[row]), targets[places])
        present = slot < settings.slots // 2
        null_weight = torch.where(present, settings.present_null_weight, settings.absent_null_weight)
        shares = surprises * torch.where(targets[places] == NULL, null_weight, 1) / len(surprises)
        return {"present": shares[present].sum(), "absent": shares[~present].sum()}

    def write(self, sources: list[list[int]]) -> list[list[Scored]]:
        """What each slot of each passage writes before its end mark."""
        best = self.greedy(padded(sources, PADDING, device_of(self)), self.settings.slot_words).max(-1)
        return [
            list(map(_until_end, chances, words))
            for chances, words in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]


def _until_end(chances: list[float], words: list[int]) -> Scored:
    length = words.index(END) if END in words else len(words)
    return fmean(chances[:length] or [0]), words[:length]

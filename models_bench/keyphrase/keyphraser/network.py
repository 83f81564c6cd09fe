"""Scores a passage's candidates from their features and from their mentions, read in context by an LSTM."""

from collections.abc import Sequence

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, relu
from torch.nn.utils.rnn import pad_sequence

from models_bench.hardware import has_bfloat16
from models_bench.keyphrase.keyphraser.candidates import Candidates
from models_bench.keyphrase.keyphraser.settings import Settings

WORD_DROPOUT = 0.05


class Batch(Struct):
    vectors: Tensor  # (passages, words, 2 · the encoder's width)
    word_features: Tensor  # (passages, words, word features)
    lengths: Tensor  # (passages,)
    features: Tensor  # (candidates, features)
    mentions: Tensor  # (3, mentions): the candidate, and its first and last among all the batch's words

    @classmethod
    def of(cls, passages: Sequence[Candidates]) -> "Batch":
        def padded(rows: list[Tensor]) -> Tensor:
            # A further empty passage of one word gives the LSTM something to read, whatever the rest hold.
            return pad_sequence([*rows, rows[0].new_zeros(1, rows[0].shape[1])], batch_first=True)[:-1]

        vectors = padded([passage.example.vectors for passage in passages])
        earlier = np.cumsum([0, *(len(passage.keys) for passage in passages)])
        mentions = [
            passage.mentions + np.array([[earlier[at]], *[[at * vectors.shape[1]]] * 2])
            for at, passage in enumerate(passages)
        ]
        return cls(
            vectors=vectors,
            word_features=padded([torch.from_numpy(passage.word_features) for passage in passages]),
            lengths=torch.tensor([len(passage.word_features) for passage in passages]),
            features=torch.from_numpy(np.concatenate([passage.features for passage in passages])),
            mentions=torch.from_numpy(np.concatenate(mentions, axis=1)),
        )


class Standardize(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def fit(self, rows: Tensor) -> None:
        if len(rows):
            self.mean, self.spread = rows.mean(dim=0), rows.std(dim=0, correction=0) + 0.05

    def forward(self, rows: Tensor) -> Tensor:
        return ((rows - self.mean) / self.spread).clamp(-6, 6)


class Scorer(nn.Module):
    def __init__(self, sizes: Sequence[int], width: int, dropout_rate: float) -> None:
        """`sizes` are those of a word's vector, a word's features and a candidate's features."""
        super().__init__()
        self.dropout_rate = dropout_rate
        self.of_vector, self.of_word, self.of_features = (nn.Linear(size, width) for size in sizes)
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)
        self.parts = nn.Linear(2 * width, 3 * width)
        self.inside = nn.Linear(2 * width, 1)
        self.joined = nn.Linear(2 * width, width)
        self.out = nn.Linear(width, 1)
        nn.init.constant_(self.out.bias, -3.5)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """A logit for each candidate, and for each word one that it lies inside a keyphrase."""
        kept = dropout(batch.vectors.new_ones(*batch.vectors.shape[:2], 1), WORD_DROPOUT, self.training)
        words = kept * self.of_vector(self._dropped(batch.vectors)) + self.of_word(batch.word_features)
        words = self._dropped(words)  # (passages, words, width)
        # Each passage is reversed within its own length, so that neither direction reads padding first.
        passages, places = words.shape[:2]
        mirror = (batch.lengths[:, None] - 1 - torch.arange(places)) % places
        mirror = (mirror + places * torch.arange(passages)[:, None]).flatten()
        leftward = self.leftward(words.flatten(0, 1).index_select(0, mirror).view_as(words))[0]
        states = [relu(words), self.rightward(words)[0]]
        states.append(leftward.flatten(0, 1).index_select(0, mirror).view_as(leftward))
        context = self._dropped(torch.cat(states, dim=2)).flatten(0, 1)  # (words, 2 · width)

        owners, firsts, lasts = batch.mentions
        as_first, as_last, as_part = self.parts(context).float().chunk(3, dim=1)
        running = as_part.view(passages, places, -1).cumsum(dim=1).flatten(0, 1)
        body = running.index_select(0, lasts) - (running - as_part).index_select(0, firsts)
        edges = as_first.index_select(0, firsts) + as_last.index_select(0, lasts)
        mentions = relu(edges + body / (lasts - firsts + 1)[:, None])
        said = mentions.new_zeros(len(batch.features), mentions.shape[1]).index_add(0, owners, mentions)
        said = said / owners.bincount(minlength=len(said)).clamp(min=1)[:, None]

        hidden = relu(self.joined(torch.cat([said, relu(self.of_features(batch.features))], dim=1)))
        return self.out(hidden).float()[:, 0], self.inside(context).float().view(passages, places)

    def _dropped(self, states: Tensor) -> Tensor:
        """Drops the same channels at every word of a passage, which costs almost no random numbers."""
        mask = states.new_ones(len(states), 1, states.shape[2])
        return states * dropout(mask, self.dropout_rate, self.training)


class Committee(nn.Module):
    """One scorer for each fold, which never trains on that fold."""

    def __init__(self, sizes: Sequence[int], settings: Settings) -> None:
        super().__init__()
        self.sizes, self._bfloat16 = list(sizes), has_bfloat16(torch.device("cpu"))
        self.word_scale, self.feature_scale = Standardize(sizes[1]), Standardize(sizes[2])
        self.members = nn.ModuleList(
            Scorer(sizes, settings.width, settings.dropout) for _ in range(settings.folds)
        )

    def fit_scales(self, passages: Sequence[Candidates]) -> None:
        self.word_scale.fit(torch.from_numpy(np.concatenate([each.word_features for each in passages])))
        self.feature_scale.fit(torch.from_numpy(np.concatenate([each.features for each in passages])))

    def losses(self, member: int, passages: Sequence[Candidates]) -> tuple[Tensor, Tensor]:
        """For choosing phrases and for tagging words, each summed over a passage and averaged over them."""
        batch = self._batch(passages)
        phrases, words = self._logits(member, batch)
        chosen = torch.from_numpy(np.concatenate([passage.chosen for passage in passages]))
        owners, firsts, lasts = batch.mentions
        edges = torch.cat([firsts[chosen[owners]], lasts[chosen[owners]] + 1]).view(2, -1)
        opened, closed = (edge.bincount(minlength=words.numel() + 1)[:-1] for edge in edges)
        inside = ((opened - closed).cumsum(dim=0) > 0).view_as(words)
        real = torch.arange(words.shape[1]) < batch.lengths[:, None]
        choosing = binary_cross_entropy_with_logits(phrases, chosen.float(), reduction="sum")
        tagging = binary_cross_entropy_with_logits(words[real], inside[real].float(), reduction="sum")
        return choosing / len(passages), tagging / len(passages)

    @torch.no_grad()
    def score(self, passage: Candidates, member: int | None = None) -> np.ndarray:
        """The logits of one member, or the mean of all."""
        batch = self._batch([passage])
        members = range(len(self.members)) if member is None else [member]
        return torch.stack([self._logits(each, batch)[0] for each in members]).mean(dim=0).numpy()

    def _batch(self, passages: Sequence[Candidates]) -> Batch:
        batch = Batch.of(passages)
        batch.word_features = self.word_scale(batch.word_features)
        batch.features = self.feature_scale(batch.features)
        batch.vectors = batch.vectors if self._bfloat16 else batch.vectors.float()
        return batch

    def _logits(self, member: int, batch: Batch) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16):
            phrases, words = self.members[member](batch)
        return phrases, words

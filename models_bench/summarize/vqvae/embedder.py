"""Equation 1 of StreamHover (Cho et al. 2021): one vector for an utterance.

Shapes: B utterances, T tokens, H the encoder's width.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from models_bench.pretrained import Pretrained
from models_bench.summarize.vqvae.settings import Settings
from models_bench.summarize.vqvae.unpadded import bert_states, is_bert

Tokens = list[int]

UNPADDED_TOKENS = 2048
TOKENS_IN_A_PASS = 512
# A pass ends early when its next utterance would be shorter than this share of its first.
LEAST_FILL = 0.6


def padded(utterances: Sequence[Tokens], padding: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The tokens (B, T), and a mask (B, T) that is true where they are real."""
    rows = [torch.tensor(tokens) for tokens in utterances]
    tokens = pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
    return tokens.masked_fill(tokens < 0, padding), tokens >= 0


def passes(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Groups of like length, so that little of a pass through the encoder is padding."""
    group: list[int] = []
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        longest = lengths[group[0]] if group else 0
        if group and (longest * (len(group) + 1) > TOKENS_IN_A_PASS or lengths[at] < LEAST_FILL * longest):
            yield group
            group = []
        group.append(at)
    yield group


def unpadded_passes(lengths: Sequence[int], most: int) -> Iterator[list[int]]:
    """Even groups of about `most` tokens or fewer, in order of length."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    ends = accumulate(lengths[at] for at in order)
    size = sum(lengths) / math.ceil(sum(lengths) / most)
    for _, group in groupby(zip(order, ends, strict=True), key=lambda pair: (pair[1] - 1) // size):
        yield [at for at, _ in group]


class Embedder(nn.Module):
    """A pretrained encoder, and the pooling of its tokens.

    With `pooling=topics`, a learned layer gives each token a strength in each of H topics, and the utterance
    takes each topic's strongest. A word that is in no topic, or is said again, adds nothing.
    """

    def __init__(self, pretrained: Pretrained, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.tokenizer, self.encoder = pretrained.tokenizer, pretrained.network
        self.width: int = self.encoder.config.hidden_size
        self.max_tokens: int = min(settings.max_tokens, self.tokenizer.model_max_length)
        self.topics = nn.Sequential()
        if settings.pooling == "topics":
            layer = nn.Linear(self.width, self.width)
            nn.init.constant_(layer.bias, settings.topics_bias)
            self.topics.extend([layer, nn.ReLU()])

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        # Someone who says "[SEP]" has not ended their utterance.
        encoded = self.tokenizer(
            list(texts), truncation=True, max_length=self.max_tokens, split_special_tokens=True
        )
        return list(encoded["input_ids"])

    def forward(self, utterances: Sequence[Tokens]) -> Tensor:
        if self.settings.encoder_layers == 0:
            return self._from_words(utterances)
        lengths = [len(tokens) for tokens in utterances]
        if is_bert(self.encoder):
            # Training keeps every pass's states anyway, and would work out the weights' gradients for each.
            most = sum(lengths) if self.encoder.training and torch.is_grad_enabled() else UNPADDED_TOKENS
            groups, encode = list(unpadded_passes(lengths, most)), self._unpadded_pass
        else:
            groups, encode = list(passes(lengths)), self.one_pass
        vectors = torch.cat([encode([utterances[at] for at in group]) for group in groups])
        return vectors[torch.tensor([at for group in groups for at in group]).argsort()]  # (B, H)

    def one_pass(self, utterances: Sequence[Tokens]) -> Tensor:
        tokens, real = padded(utterances, self.tokenizer.pad_token_id, self.encoder.device)
        return self._pool(self.encoder(input_ids=tokens, attention_mask=real).last_hidden_state.float(), real)

    def _unpadded_pass(self, utterances: Sequence[Tokens]) -> Tensor:
        if self.settings.pooling == "cls":
            return bert_states(self.encoder, utterances, only_first=True).float()
        states = bert_states(self.encoder, utterances, only_first=False).float()
        hidden = pad_sequence(list(torch.split(states, list(map(len, utterances)))), batch_first=True)
        return self._pool(hidden, padded(utterances, 0, self.encoder.device)[1])

    def _pool(self, hidden: Tensor, real: Tensor) -> Tensor:
        if self.settings.pooling == "cls":
            return hidden[:, 0]
        if self.settings.pooling == "mean":
            return (hidden * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)
        strengths: Tensor = self.topics(hidden).float()  # (B, T, H)
        return (strengths * real[..., None]).amax(dim=1)

    def _from_words(self, utterances: Sequence[Tokens]) -> Tensor:
        """With no layers a token has no context and no position, so each is worked out once."""
        said = [tokens[1:-1] for tokens in utterances]
        tokens = torch.tensor([token for each in said for token in each], dtype=torch.long)
        starts = torch.tensor([0, *accumulate(map(len, said[:-1]))], device=self.encoder.device)
        distinct, rows = torch.unique(tokens.to(self.encoder.device), return_inverse=True)
        words = functional.layer_norm(self.encoder.get_input_embeddings()(distinct).float(), [self.width])
        mode = "max" if self.settings.pooling == "topics" else "mean"
        return functional.embedding_bag(rows, self.topics(words).float(), starts, mode=mode)

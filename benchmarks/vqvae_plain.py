"""The VQ-VAE as one would first write it, which `benchmarks.vqvae_speed` times the product against.

It has the same weights, batches and optimizer. Each batch is padded to its longest utterance and goes through
torch's own decoder layers in float32, and each feature is compared with each code in all D dimensions.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.run_folder import CurvePoint
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.coder import Coder
from models_bench.summarize.vqvae.embedder import Tokens, padded
from models_bench.summarize.vqvae.generator import Generator
from models_bench.summarize.vqvae.quantizer import Quantizer
from models_bench.summarize.vqvae.selection import CodeCounts
from models_bench.summarize.vqvae.trainer import Trainer

NO_TARGET = -100


@torch.no_grad()
def nearest_codes(quantizer: Quantizer, vectors: Tensor) -> Tensor:
    features, codebook = quantizer.features(vectors), quantizer.codebook  # (B, H, D), (K, D)
    distances = (
        features.square().sum(dim=2, keepdim=True) + codebook.square().sum(dim=1) - 2 * features @ codebook.T
    )
    return distances.argmin(dim=2)


def cross_entropy(generator: Generator, vectors: Tensor, utterances: Sequence[Tokens]) -> Tensor:
    tokens, real = padded(utterances, 0, vectors.device)
    length = tokens.shape[1] - 1
    hidden = generator.dropout(generator.embed(tokens[:, :-1], torch.arange(length)))
    memory = vectors[:, None].expand(-1, length, -1)
    # Padding comes last, so this mask also hides it from every real token.
    causal = nn.Transformer.generate_square_subsequent_mask(length, device=vectors.device)
    for layer in generator.layers:
        hidden = layer(hidden, memory, tgt_mask=causal, tgt_is_causal=True)
    wanted = generator.rows[tokens[:, 1:]].masked_fill(~real[:, 1:], NO_TARGET)
    logits = generator.logits(hidden).flatten(0, 1)
    return functional.cross_entropy(logits, wanted.flatten(), ignore_index=NO_TARGET, reduction="sum")


class PlainTrainer(Trainer):
    def backward(self, step: int) -> CurvePoint:
        self.set_rates(step)
        batches = [[self.utterances[at] for at in batch] for batch in self.batches.of_step(step)]
        targets = sum(len(tokens) - 1 for batch in batches for tokens in batch)
        total = 0.0
        for batch in batches:
            vectors = self.embedder.one_pass(batch)
            rebuilt, distance = self.quantizer(vectors, nearest_codes(self.quantizer, vectors))
            loss = (
                cross_entropy(self.generator, rebuilt, batch) / targets + self.settings.commitment * distance
            )
            torch.autograd.backward(loss)
            total += loss.item()
        return CurvePoint(step, total)


@torch.no_grad()
def count_codes(coder: Coder, clip: Clip) -> CodeCounts:
    utterances = coder.embedder.tokenize([utterance.text for utterance in clip.candidates])
    size, rows = coder.settings.batch_size, []
    for first in range(0, len(utterances), size):
        codes = nearest_codes(coder.quantizer, coder.embedder.one_pass(utterances[first : first + size]))
        rows += [np.bincount(row, minlength=coder.settings.codes) for row in codes.cpu().numpy()]
    return np.stack(rows, dtype=np.int32)

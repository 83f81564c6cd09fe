"""The VQ-VAE's parts put together, and the gradients of one step."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from random import Random

import torch
from torch import Tensor

from models_bench.batches import Batches
from models_bench.pretrained import Pretrained
from models_bench.run_folder import CurvePoint
from models_bench.summarize.vqvae.coder import Coder
from models_bench.summarize.vqvae.context import context_loss, draw_sides
from models_bench.summarize.vqvae.generator import Generator
from models_bench.summarize.vqvae.settings import Settings
from workspace.errors import Refused
from workspace.progress import Progress

# Enough utterances to start the codebook from, and to count its usage on.
SAMPLE = 512
# A step's batches go through the encoder and decoder together, which bounds its memory by this.
UTTERANCES_AT_ONCE = 256


def learning_rate(step: int, base: float, warmup: int) -> float:
    """Rises for `warmup` steps, then falls with the root of the step."""
    return float(base * min(step**-0.5, step * warmup**-1.5))


class Trainer:
    def __init__(self, pretrained: Pretrained, clips: list[list[str]], settings: Settings, seed: int) -> None:
        self.settings, self.seed, self.texts = settings, seed, clips
        self.coder = Coder(pretrained, settings)
        self.embedder, self.quantizer = self.coder.embedder, self.coder.quantizer
        if self.embedder.width % settings.heads:
            raise Refused(f"heads must divide the encoder's width, {self.embedder.width}.", field="settings")
        self.utterances = self.embedder.tokenize([text for clip in clips for text in clip])
        self.clips = [range(*ends) for ends in pairwise([0, *accumulate(map(len, clips))])]
        self.batches = Batches([len(tokens) for tokens in self.utterances], settings, seed)
        self.encodings: Tensor | None = None

        self.generator = Generator(self.embedder, self._vocabulary(), settings).to(self.coder.device)
        self.learning = self.coder.learned_parts()
        self.learning["generator"] = self.generator

        # Adam keeps no state across parameters, so its groups are the paper's two optimizers.
        schedules = {
            "encoder": (settings.encoder_learning_rate, settings.encoder_warmup),
            "topics": (settings.topics_learning_rate, settings.warmup),
        }
        usual = (settings.learning_rate, settings.warmup)
        groups = [
            {"params": part.parameters(), "name": name, "schedule": schedules.get(name, usual)}
            for name, part in self.learning.items()
        ]
        self.optimizer = torch.optim.Adam(groups, betas=(0.9, 0.999), eps=1e-9, fused=True)

    def _vocabulary(self) -> Tensor:
        if self.settings.vocabulary == "seen":
            return torch.tensor(sorted({token for tokens in self.utterances for token in tokens}))
        return torch.arange(self.embedder.encoder.get_input_embeddings().num_embeddings)

    def prepare(self, progress: Progress) -> None:
        """Encodes the text once where training cannot change its vectors, and starts the codebook."""
        if not self.settings.train_encoder:
            self.coder.freeze_encoder()
        if self.settings.fixed_vectors:
            vectors = []
            for texts in self.texts:
                vectors.append(self.coder.cached_vectors(texts))
                progress.advance("Encoding", len(vectors), len(self.texts))
            self.encodings = torch.cat(vectors)
        if self.settings.codebook_start == "data":
            self.quantizer.start_from(self.sample())

    @torch.no_grad()
    def sample(self) -> Tensor:
        everything = range(len(self.utterances))
        return self._vectors(Random(self.seed).sample(everything, min(SAMPLE, len(everything))))

    def set_rates(self, step: int) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate(step, *group["schedule"])

    def backward(self, step: int) -> CurvePoint:
        self.set_rates(step)
        batches = self.batches.of_step(step)
        targets = sum(len(self.utterances[at]) - 1 for batch in batches for at in batch)
        together = max(1, UTTERANCES_AT_ONCE // self.settings.batch_size)
        measures, taken = {"reconstruction": 0.0, "commitment": 0.0}, set()
        for first in range(0, len(batches), together):
            cross_entropy, distance, codes = self._losses(batches[first : first + together])
            # As in the authors' system, cross-entropy is a mean over the step and commitment a sum over it.
            reconstruction, commitment = cross_entropy / targets, self.settings.commitment * distance
            torch.autograd.backward(reconstruction + commitment)
            measures["reconstruction"] += reconstruction.item()
            measures["commitment"] += commitment.item()
            taken.update(torch.unique(codes).tolist())
        if self.settings.context and not self.settings.fixed_vectors:
            measures["context"] = self._context_backward(step)
        return CurvePoint(step, sum(measures.values()), measures | {"live_codes": len(taken)})

    def _losses(self, batches: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        chosen = [at for batch in batches for at in batch]
        with self._low_precision():
            vectors = self._vectors(chosen)
        # The codebook moves after each batch. It stays in float32, which can tell neighbouring codes apart.
        quantized = []
        for batch in torch.split(vectors, list(map(len, batches))):
            taken = self.quantizer.codes(batch)
            quantized.append((*self.quantizer(batch, taken), taken))
        rebuilt, distances, codes = zip(*quantized, strict=True)
        with self._low_precision():
            cross_entropy = self.generator(torch.cat(rebuilt), [self.utterances[at] for at in chosen])
        return cross_entropy, torch.stack(distances).sum(), torch.cat(codes)

    def _context_backward(self, step: int) -> float:
        sides = draw_sides(self.clips, self.settings, Random(f"{self.seed}/context {step}"))
        if not sides:
            return 0.0
        with self._low_precision():
            vectors = self._vectors([at for side in sides for at in side])
        loss = self.settings.context * context_loss(vectors, sides, self.settings.context_sharpness)
        torch.autograd.backward(loss)
        return loss.item()

    def _vectors(self, chosen: Sequence[int]) -> Tensor:
        if self.encodings is not None:
            return self.encodings[list(chosen)]
        vectors: Tensor = self.embedder([self.utterances[at] for at in chosen])
        return vectors

    def _low_precision(self) -> torch.autocast:
        return torch.autocast(self.coder.device.type, torch.bfloat16, enabled=self.coder.bfloat16)

"""From a clip's utterances to their codes: all of the VQ-VAE that a finished run keeps."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from models_bench import encodings
from models_bench.hardware import best_device, has_bfloat16
from models_bench.pretrained import Pretrained, load_encoder
from models_bench.run_folder import RunRecord
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.embedder import Embedder
from models_bench.summarize.vqvae.quantizer import Quantizer
from models_bench.summarize.vqvae.selection import CodeCounts
from models_bench.summarize.vqvae.settings import Settings
from models_bench.training_loop import load_weights
from workspace.progress import Progress


class Coder:
    def __init__(self, pretrained: Pretrained, settings: Settings) -> None:
        self.settings, self.revision = settings, pretrained.revision
        self.device = best_device()
        self.bfloat16 = settings.bfloat16 and has_bfloat16(self.device)
        self.embedder = Embedder(pretrained, settings).to(self.device)
        self.quantizer = Quantizer(settings).to(self.device)
        # Now, while the encoder's weights are all as they were loaded.
        self._cache_key = self._name_vectors() if settings.fixed_vectors else None

    @classmethod
    def of_run(cls, run: RunRecord, folder: Path) -> "Coder":
        settings = msgspec.convert(run.settings, Settings)
        pretrained = load_encoder(
            settings.encoder, revision=run.base_model_revision, layers=settings.encoder_layers
        )
        coder = cls(pretrained, settings)
        load_weights(coder.learned_parts(), folder)
        coder.freeze_encoder()
        return coder

    def learned_parts(self) -> nn.ModuleDict:
        """A frozen encoder is not among them, and is loaded by name again."""
        parts = nn.ModuleDict({"quantizer": self.quantizer})
        if self.settings.pooling == "topics":
            parts["topics"] = self.embedder.topics
        if self.settings.train_encoder:
            parts["encoder"] = self.embedder.encoder
        return parts

    def freeze_encoder(self) -> None:
        encoder = self.embedder.encoder
        encoder.requires_grad_(False).eval().to(torch.bfloat16 if self.bfloat16 else torch.float32)

    @torch.no_grad()
    def vectors(self, texts: Sequence[str]) -> Tensor:
        """Give it one clip's, so that rounding never makes a clip's picks depend on another clip."""
        vectors: Tensor = self.embedder(self.embedder.tokenize(texts))
        # Where there is a cache, they are rounded as it rounds them.
        return vectors.half().float() if self.settings.fixed_vectors else vectors

    def cached_vectors(self, texts: Sequence[str]) -> Tensor:
        if self._cache_key is None:
            return self.vectors(texts)
        [kept] = encodings.cached(self._cache_key, [texts], lambda new: self.vectors(new).cpu().numpy())
        return torch.from_numpy(kept).to(self.device)

    def _name_vectors(self) -> str:
        settings = self.settings
        source = (settings.encoder, self.revision or self._digest())
        reading = (settings.encoder_layers, settings.pooling, self.embedder.max_tokens)
        return repr(("vqvae", *source, *reading, self.device.type, self.bfloat16))

    def _digest(self) -> str:
        """An encoder in a folder has no revision, and may have been changed in place."""
        digest = hashlib.sha256(msgspec.json.encode(sorted(self.embedder.tokenizer.get_vocab().items())))
        for name, weight in self.embedder.encoder.named_parameters():
            # The pooler is unused, and random where the folder has none.
            if not name.startswith("pooler."):
                digest.update(weight.detach().float().cpu().numpy().tobytes())
        return digest.hexdigest()

    def count_codes(self, clip: Clip, *, cache: bool = False) -> CodeCounts:
        texts, codes = [utterance.text for utterance in clip.candidates], self.settings.codes
        if not texts:
            return np.zeros((0, codes), dtype=np.int32)
        taken = self.quantizer.codes(self.cached_vectors(texts) if cache else self.vectors(texts))
        return np.stack([np.bincount(row, minlength=codes) for row in taken.cpu().numpy()], dtype=np.int32)

    def count_in_each(self, clips: Sequence[Clip], stage: str, progress: Progress) -> list[CodeCounts]:
        """For the clips that every run on a release meets, whose vectors are worth keeping."""
        counts = []
        for clip in clips:
            counts.append(self.count_codes(clip, cache=True))
            progress.advance(stage, len(counts), len(clips))
        encodings.trim()
        return counts

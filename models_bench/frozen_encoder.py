"""A pretrained sentence encoder that is read and never trained."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from models_bench.encodings import cached
from models_bench.hardware import best_device, describe, has_bfloat16
from models_bench.pretrained import load_encoder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

MOST_TOKENS = 512
BATCH = 64


def encoder_for(languages: Collection[str], english: str) -> str:
    return english if set(languages) == {"en"} else MULTILINGUAL


class FrozenEncoder:
    def __init__(self, name: str, revision: str | None = None) -> None:
        pretrained = load_encoder(name, revision=revision)
        self.name, self.revision = pretrained.name, pretrained.revision
        self._tokenizer, self._device = pretrained.tokenizer, best_device()
        bfloat16 = has_bfloat16(self._device)
        self.hardware = describe(self._device, bfloat16=bfloat16)
        self._network = pretrained.network.eval().to(self._device, torch.bfloat16 if bfloat16 else None)
        # A folder has no revision, and its weights may be replaced.
        version = self.revision or [path.stat().st_mtime_ns for path in sorted(Path(self.name).iterdir())]
        self._identity = f"mean of {self.name}@{version} in {'bfloat16' if bfloat16 else 'float32'}"
        self.width: int = self._network.config.hidden_size
        self._window = min(MOST_TOKENS, self._tokenizer.model_max_length) - 2

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text, from as much of it as fits the encoder's window."""
        vectors = torch.zeros(len(texts), self.width)
        tokens = [self._tokenize(text)["input_ids"][: self._window] for text in texts]
        # Texts of one length go together, so nothing is padded.
        by_length = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
        for _, alike in groupby(by_length, key=lambda at: len(tokens[at])):
            for batch in torch.tensor(list(alike)).split(BATCH):  # type: ignore[no-untyped-call]
                vectors[batch] = self._layers([tokens[at] for at in batch])[-1].mean(dim=1).float().cpu()
        return normalize(vectors).numpy()

    def embed_kept(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """`embed`, through the cache of encodings, where these texts are one entry."""
        return cached(self._identity, [texts], self.embed)[0]

    def embed_tokens(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text from its tokens' own vectors, through no layer, so it is quick."""
        tokens = self._tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]
        flat = torch.tensor([token for each in tokens for token in each], dtype=torch.long)
        firsts = torch.tensor([0, *accumulate(map(len, tokens[:-1]))])
        return normalize(embedding_bag(flat, self._token_vectors, firsts)).numpy()

    @cached_property
    def _token_vectors(self) -> Tensor:
        table: Tensor = self._network.get_input_embeddings().weight.detach().float().cpu()
        return table - table.mean(dim=0)

    def read(self, text: str, starts: NDArray[Any], ends: NDArray[Any]) -> tuple[Tensor, NDArray[np.float32]]:
        """A vector for each word, given by its offsets, and a unit vector for the whole text.

        A word's joins the middle layer, which knows more grammar, to the top one, which knows more meaning.
        """
        tokenized = self._tokenize(text)
        tokens, windows = tokenized["input_ids"], [torch.zeros(1, 2 * self.width)]
        for first in range(0, len(tokens), self._window):
            layers = self._layers([tokens[first : first + self._window]])
            windows.append(torch.cat([layers[len(layers) // 2], layers[-1]], dim=2)[0, 1:-1].float().cpu())
        totals = torch.cat(windows).cumsum(dim=0)  # (tokens + 1, 2 · width)
        token_starts, token_ends = np.array(tokenized["offset_mapping"]).reshape(-1, 2).T
        firsts = torch.from_numpy(np.searchsorted(token_ends, starts, side="right"))
        afters = torch.from_numpy(np.searchsorted(token_starts, ends))
        words = (totals[afters] - totals[firsts]) / (afters - firsts).clamp(min=1)[:, None]
        return words.bfloat16(), normalize(totals[-1, self.width :], dim=0).numpy()

    def _tokenize(self, text: str) -> Any:
        return self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)

    @torch.no_grad()
    def _layers(self, batch: list[list[int]]) -> Any:
        framed = [[self._tokenizer.cls_token_id, *tokens, self._tokenizer.sep_token_id] for tokens in batch]
        tokens = torch.tensor(framed, device=self._device)
        return self._network(input_ids=tokens, output_hidden_states=True).hidden_states

"""Samples several drafts for each of many talks from a model of T5's kind, far faster than `generate`.

A talk's drafts share one copy of its keys and values, a draft that has ended leaves the batch, and the output
layer covers only the tokens that descriptions use and those of the talk's own input.

In shapes, B is the talks, D the drafts of each, R the rows still going of those B·D, H the heads, K a head's
width, S the input's length and T the drafts'.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from random import Random
from typing import Any

import torch
from torch import Tensor

from models_bench.batched import device_of, in_batches, padded
from models_bench.seq2seq.model import Seq2Seq
from models_bench.teaser.settings import Settings
from workspace.progress import Progress

ROWS = 128
ANY = -1
WORD_PULL = 0.3
"""Beside that of a pair of words."""
MARKS = [*".,:;?!'\"()-", "--", "...", "a.", "a,", "a's", "a:", "a?", 'a"', 'a."', "a-a"]


def can_draft(model: Seq2Seq) -> bool:
    return model.network.config.model_type in ("t5", "mt5")


class Decoder:
    """One step at a time, with the network's own layers."""

    def __init__(self, network: Any, sources: list[list[int]], drafts: int, most_tokens: int) -> None:
        device, config = device_of(network), network.config
        self._stack, self._heads = network.decoder, config.num_heads
        self._scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
        mask = padded([[1] * len(source) for source in sources], 0, device)
        memory = network.encoder(input_ids=padded(sources, 0, device), attention_mask=mask).last_hidden_state
        self._padding = mask.to(memory.dtype).log()[:, None, None]  # B×1×1×S
        crossings = [block.layer[1].EncDecAttention for block in self._stack.block]
        self._read = [[self._split(part(memory)).contiguous() for part in (it.k, it.v)] for it in crossings]
        self._rows = len(sources) * drafts
        self._written = memory.new_zeros(len(crossings), 2, self._rows, self._heads, most_tokens, config.d_kv)
        self._distances = self._stack.block[0].layer[0].SelfAttention.compute_bias(most_tokens, most_tokens)

    def step(self, tokens: Tensor, rows: Tensor, at: int) -> Tensor:
        """What the output layer reads, once `rows` have `tokens` in place `at`. R×width."""
        states = self._stack.embed_tokens(tokens)
        distances = self._distances[:, :, at : at + 1, : at + 1]
        for block, written, read in zip(self._stack.block, self._written, self._read, strict=True):
            own, crossing, feed_forward = block.layer
            normed, attention = own.layer_norm(states), own.SelfAttention
            for kept, part in zip(written, (attention.k, attention.v), strict=True):
                kept[rows, :, at] = part(normed).view(len(rows), self._heads, -1)
            keys, values = written[..., : at + 1, :]
            states = states + self._attend(attention, normed, rows, keys, values, distances)
            normed = crossing.layer_norm(states)
            states = states + self._attend(crossing.EncDecAttention, normed, rows, *read, self._padding)
            states = feed_forward(states)
        return torch.mul(self._stack.final_layer_norm(states), self._scale)

    def _attend(self, attention: Any, normed: Tensor, rows: Tensor, *looked_at: Tensor) -> Any:
        """The rows are dealt evenly among the keys: one to each draft's own, or D to each talk's."""
        keys, values, bias = looked_at
        going = attention.q(normed)
        queries = going.new_zeros(self._rows, going.shape[1]).index_copy_(0, rows, going)
        queries = self._split(queries.view(len(keys), -1, going.shape[1]))
        mixed = (queries @ keys.mT + bias).softmax(-1) @ values
        return attention.o(mixed.transpose(1, 2).reshape(self._rows, -1)[rows])

    def _split(self, states: Tensor) -> Tensor:
        return states.view(*states.shape[:2], self._heads, -1).transpose(1, 2)


class Drafter:
    def __init__(self, model: Seq2Seq, settings: Settings, words: Iterable[str]) -> None:
        """A draft may use `words` beside those of its input."""
        self._model, self._settings = model, settings
        forms = [*MARKS, *(form for word in words for form in (word, word.capitalize()))]
        self._common = {token for target in model.prompts.targets(forms) for token in target.ids}

    def __call__(
        self, inputs: Sequence[str], likely: Sequence[dict[str, float]], progress: Progress
    ) -> list[list[str]]:
        """`likely` holds each input's `Material.likely`."""
        sources = [source.ids for source in self._model.prompts.sources(inputs)]
        talks = list(zip(sources, likely, strict=True))
        size = max(1, ROWS // self._settings.drafts)
        drafts = in_batches(self._draft, talks, list(map(len, sources)), progress, doing="Writing", size=size)
        return [list(map(self._model.prompts.text, each)) for each in drafts]

    def _draft(self, talks: list[tuple[list[int], dict[str, float]]]) -> list[list[list[int]]]:
        sources = [source for source, _ in talks]
        network, prompts, each = self._model.network, self._model.prompts, self._settings.drafts
        device, longest = device_of(network), prompts.output_tokens
        shortlist = torch.tensor(sorted(self._common.union(*sources)), device=device)
        head = network.get_output_embeddings().weight[shortlist]
        allowed = [torch.isin(shortlist, shortlist.new_tensor([*self._common, *it])) for it in sources]
        barred = torch.stack(allowed).float().log()
        # A talk's luck comes from its own input, so that its drafts depend on no other talk.
        dice = [Random(str(source)) for source in sources]
        luck = torch.tensor([[die.random() for _ in range(longest)] for die in dice for _ in range(each)])

        pulls = [self._pulls(likely) for _, likely in talks]
        unspent = [dict(pull) for pull in pulls for _ in range(each)]

        decoder = Decoder(network, sources, each, longest)
        rows = torch.arange(len(sources) * each, device=device)
        tokens = torch.full_like(rows, network.config.decoder_start_token_id)
        written, luck = torch.full((len(rows), longest), prompts.end, device=device), luck.to(device)
        for at in range(longest):
            logits = (decoder.step(tokens, rows, at) @ head.T).float() + barred[rows // each]
            logits, places = logits.topk(min(self._settings.top_tokens, len(shortlist)))
            candidates = shortlist[places]
            going = [(unspent[row], last) for row, last in zip(rows.tolist(), tokens.tolist(), strict=True)]
            pull = [
                [left.get((last, token), 0.0) + left.get((ANY, token), 0.0) for token in choices]
                for (left, last), choices in zip(going, candidates.tolist(), strict=True)
            ]
            tokens = self._choose(
                candidates, logits + logits.new_tensor(pull), written[rows, :at], luck[rows, at]
            )
            for (left, last), token in zip(going, tokens.tolist(), strict=True):
                left[last, token] = left[ANY, token] = 0.0
            written[rows, at] = tokens
            rows, tokens = rows[tokens != prompts.end], tokens[tokens != prompts.end]
            if not len(rows):
                break
        return list(written.view(len(sources), each, -1).tolist())

    def _pulls(self, likely: dict[str, float]) -> dict[tuple[int, int], float]:
        """What a token's logit gains after another, the first time that it begins a likely word there."""
        words = list(dict.fromkeys(word for gram in likely for word in gram.split()))
        written = self._model.prompts.targets([form for word in words for form in (word, word.capitalize())])
        # Each ends in the end mark.
        forms = {
            word: [it.ids[:-1] for it in written[2 * at : 2 * at + 2] if it.ids[:-1]]
            for at, word in enumerate(words)
        }
        pulls: dict[tuple[int, int], float] = {}
        for gram, chance in likely.items():
            before, _, word = gram.rpartition(" ")
            lasts = [form[-1] for form in forms[before]] if before else [ANY]
            # A bare space begins many words, and would split "El-Khani" and "it's".
            for pair in product(
                lasts, [form[0] for form in forms[word] if self._model.prompts.text(form[:1])]
            ):
                pulls.setdefault(pair, self._settings.steering * chance * (1 if before else WORD_PULL))
        return pulls

    def _choose(self, candidates: Tensor, logits: Tensor, written: Tensor, luck: Tensor) -> Tensor:
        settings, length = self._settings, written.shape[1]
        came = candidates[:, :, None] == written[:, None]  # R×candidates×T
        penalised = torch.minimum(logits * settings.repetition_penalty, logits / settings.repetition_penalty)
        logits = torch.where(came.any(2), penalised, logits)
        blocked = (candidates == self._model.prompts.end) & (length < settings.least_tokens)
        if 0 < settings.blocked_repeats <= length:
            lead = settings.blocked_repeats - 1
            runs = written.unfold(1, settings.blocked_repeats, 1)
            same_lead = (runs[..., :lead] == written[:, None, length - lead :]).all(2)
            blocked |= (came[..., lead:] & same_lead[:, None]).any(2)
        # Not infinite, so that a row whose candidates are all blocked still has one.
        totals = ((logits - 1e4 * blocked) / settings.temperature).softmax(1).cumsum(1)
        chosen = (totals < luck[:, None] * totals[:, -1:]).sum(1, keepdim=True)
        return candidates.gather(1, chosen)[:, 0]

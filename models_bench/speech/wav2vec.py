"""wav2vec 2.0 (Baevski et al., 2020), or another model that is trained with CTC, decoded greedily."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.functional import ctc_loss

from corpus.transcript import Word
from models_bench.hardware import best_device, has_bfloat16
from models_bench.run_folder import WEIGHTS, RunRecord
from models_bench.speech.recogniser import Heard, ModelFiles, model_files, weights_hash
from models_bench.speech.sound import PER_MS, RATE, Samples
from models_bench.training_loop import load_weights
from workspace.errors import Refused

FEWEST_SAMPLES = 500
"""The convolutions need at least 400."""
# The base model has no trained vector to mask with, and masks are drawn outside torch's seed.
FOR_TUNING: dict[str, Any] = {"mask_time_prob": 0, "mask_feature_prob": 0}


def least_steps(letters: Sequence[int]) -> int:
    """In which CTC can write them: a doubled letter needs a blank between."""
    return len(letters) + sum(one == other for one, other in pairwise(letters))


@dataclass
class Wav2Vec:
    name: str
    network: Any
    processor: Any
    detects_language: bool = False
    fixed_window: bool = False

    def hear(self, clips: Sequence[Samples], language: str | None) -> Heard:
        if language and not self.knows(language):
            raise Refused(f"{self.name} knows only English; choose Whisper.", field="recogniser")
        # One at a time: the base model takes no attention mask, so padding would change what it hears.
        return Heard(language or "en", [self._words(clip) for clip in clips])

    def knows(self, language: str) -> bool:
        # Those trained on LibriSpeech say so by its 960 hours. Others do not state a language.
        return language == "en" or "-960h" not in self.name

    def letters(self, text: str) -> list[int]:
        """Empty where the model cannot write the text."""
        tokenizer = self.processor.tokenizer
        known = tokenizer.get_vocab()
        text = (text if "e" in known else text.upper()).replace(" ", tokenizer.word_delimiter_token)
        return [known[letter] for letter in text] if known.keys() >= set(text) else []

    def loss(self, clip: Samples, letters: list[int]) -> torch.Tensor:
        """A space after the last word is neither right nor wrong, since some base models always write one.

        To count it as an error would be most of their loss, and would teach them to run words together.
        """
        chances = self.network(**self._inputs(clip)).logits[0].float().log_softmax(-1)  # steps×letters
        spaced = torch.tensor([*letters, *self.letters(" ")], device=chances.device)
        losses = ctc_loss(
            chances[:, None].expand(-1, 2, -1),
            spaced.expand(2, -1),
            input_lengths=torch.tensor([len(chances)] * 2),
            target_lengths=torch.tensor([len(letters), len(spaced)]),
            blank=self.network.config.pad_token_id,
            reduction="none",
            zero_infinity=True,
        )
        # A text that does not fit in the steps is given a loss of zero.
        space_fits = least_steps(spaced.tolist()) <= len(chances)
        return -(-losses[: 2 if space_fits else 1]).logsumexp(0)

    def _inputs(self, clip: Samples) -> Any:
        padded = np.pad(clip, (0, max(FEWEST_SAMPLES - len(clip), 0)))
        inputs = self.processor.feature_extractor(padded, sampling_rate=RATE, return_tensors="pt")
        return inputs.to(self.network.device)

    @torch.inference_mode()
    def _words(self, clip: Samples) -> list[Word]:
        device, tokenizer = self.network.device, self.processor.tokenizer
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            likeliest = self.network(**self._inputs(clip)).logits[0].argmax(-1).tolist()  # (steps,)
        step_ms = len(clip) / PER_MS / len(likeliest)
        words, begun, after = [], False, 0
        for token, run in groupby(likeliest):
            first, after = after, after + len(list(run))
            letter = tokenizer.convert_ids_to_tokens(token)
            if letter == tokenizer.word_delimiter_token:
                begun = False
            elif token not in tokenizer.all_special_ids:
                if not begun:
                    words.append(Word(round(first * step_ms), 0, " "))
                begun = True
                words[-1].text += letter.lower()
                words[-1].end_ms = round(after * step_ms)
        return words


def load_wav2vec(files: ModelFiles) -> Wav2Vec:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if not files.is_for_ctc:
        raise Refused(f"{files.name} is not a speech recogniser of wav2vec 2.0's kind.", field="recogniser")
    with files.loading():
        network = transformers.AutoModelForCTC.from_pretrained(
            files.folder, use_safetensors=True, dtype=torch.float32, trust_remote_code=False, **FOR_TUNING
        )
        processor = transformers.Wav2Vec2Processor.from_pretrained(files.folder)
    return Wav2Vec(files.full_name, network.to(best_device()).eval(), processor)


def load_run(run: RunRecord, folder: Path) -> Wav2Vec:
    model = load_wav2vec(model_files(str(run.base_model), run.base_model_revision))
    load_weights(model.network, folder)
    model.name = f"{model.name.rpartition('@')[0][:170]} fine-tuned@{weights_hash([folder / WEIGHTS])[:12]}"
    return model

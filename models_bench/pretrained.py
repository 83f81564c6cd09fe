"""Loads a pretrained model from the Hugging Face hub or from a folder."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.utils import logging as hub_logging
from huggingface_hub.utils.tqdm import enable_progress_bars
from msgspec import Struct
from safetensors import SafetensorError
from transformers.utils.hub import cached_file

from workspace.errors import Refused

ENGLISH_ONLY = {
    "all-MiniLM-L6-v2",
    "all-MiniLM-L12-v2",
    "all-mpnet-base-v2",
    "bert-base-cased",
    "bert-base-uncased",
    "bert-large-cased",
    "bert-large-uncased",
    "distilbert-base-uncased",
    "roberta-base",
    "roberta-large",
}
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
ENGLISH_GENERATORS = re.compile(
    r"distilgpt2|gpt2(-medium|-large|-xl)?|bart-(base|large).*|(flan-)?t5-(small|base|large)"
)

# As BART, T5 and GPT-2 name them.
DROPOUT_RATES = (
    *("dropout", "attention_dropout", "activation_dropout"),
    "dropout_rate",
    *("attn_pdrop", "embd_pdrop", "resid_pdrop"),
)


class Pretrained(Struct):
    name: str
    """A hub name, or a folder's absolute path."""
    revision: str | None
    tokenizer: Any
    network: Any


def load_encoder(name: str, *, revision: str | None = None, layers: int | None = None) -> Pretrained:
    def choose(config: Any, tokenizer: Any) -> Any:
        if config.is_encoder_decoder or tokenizer.cls_token is None or tokenizer.pad_token is None:
            raise Refused(f"{name} is not an encoder of BERT's kind; choose one that is.", field="settings")
        if layers is not None:
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
        return transformers.AutoModel

    return _load(name, revision, choose)


def load_generator(name: str, *, revision: str | None = None, dropout: float | None = None) -> Pretrained:
    """A decoder such as GPT-2, or an encoder and decoder such as BART or T5. `dropout` replaces its rates."""

    def choose(config: Any, tokenizer: Any) -> Any:
        # BERT's kind loads as a causal model too, but would then see the words that it is to write.
        masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not config.is_encoder_decoder
        if masked or tokenizer.eos_token is None:
            raise Refused(
                f"{name} cannot write text; choose a model like GPT-2, BART or T5.", field="settings"
            )
        if dropout is not None:
            config.update({rate: dropout for rate in DROPOUT_RATES if hasattr(config, rate)})
        if config.is_encoder_decoder:
            return transformers.AutoModelForSeq2SeqLM
        return transformers.AutoModelForCausalLM

    return _load(name, revision, choose)


def _load(name: str, revision: str | None, choose: Callable[[Any, Any], Any]) -> Pretrained:
    """Reads only safetensors weights, and runs no code that comes with them.

    `choose(config, tokenizer)` gives the class that loads the weights, and may change the config first.
    """
    _quieten_libraries()
    try:
        if Path(name).is_dir():
            name = str(Path(name).resolve())
        elif revision is None:
            # The hub's cache keeps each file in a folder named after its commit.
            revision = Path(str(cached_file(name, "config.json"))).parent.name
        source: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **source)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        network = choose(config, tokenizer).from_pretrained(
            name, config=config, use_safetensors=True, dtype=torch.float32, **source
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise Refused(
            f"The base model {name} could not be loaded; check its name and the connection to Hugging Face, "
            "or name a folder that holds it with safetensors weights."
        ) from error
    return Pretrained(name, revision, tokenizer, network)


def _quieten_libraries() -> None:
    """They would list each retry and each unused weight. Only a download's progress bar is kept."""
    hub_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    enable_progress_bars()


def language_warning(name: str, languages: Collection[str]) -> str | None:
    others = sorted(set(languages) - {"en"})
    if Path(name).name in ENGLISH_ONLY:
        fix = f"the setting encoder={MULTILINGUAL}"
    elif ENGLISH_GENERATORS.fullmatch(Path(name).name):
        fix = "a multilingual model as the setting base_model"
    else:
        return None
    if not others:
        return None
    return f"{name} knows only English, and this text is in {', '.join(others)}; train with {fix}."

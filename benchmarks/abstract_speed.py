"""Times BART's or T5's abstracts beside Transformers' `generate` in float32, on the same clips."""

import argparse
from pathlib import Path
from random import Random

import torch

from benchmarks.keyphrase_speed import timed
from models_bench.pretrained import load_generator
from models_bench.seq2seq.model import Seq2Seq
from models_bench.summarize.abstractive.settings import PRESETS
from models_bench.summarize.abstractive.summarizer import decoding_of, input_of
from models_bench.summarize.clips import labelled_clips
from workspace.progress import QUIET
from workspace.text_table import table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=PRESETS)
    parser.add_argument("release", type=Path)
    parser.add_argument("--clips", type=int, default=6, help="of the validation split (%(default)s)")
    options = parser.parse_args()
    settings = PRESETS[options.model]["default"]
    clips = Random(0).sample(list(labelled_clips(options.release, "validation")), options.clips)
    texts, decoding = [input_of(clip, settings) for clip in clips], decoding_of(settings)

    plain = load_generator(settings.base_model)
    inputs = plain.tokenizer(
        texts, truncation=True, max_length=settings.input_tokens, padding=True, return_tensors="pt"
    )
    # The base model's own least length would hold beside ours.
    plain.network.generation_config.update(min_length=0)
    with timed() as slow, torch.inference_mode():
        written = plain.network.generate(**inputs, max_new_tokens=settings.output_tokens, **decoding)
    theirs = plain.tokenizer.batch_decode(written, skip_special_tokens=True)
    model = Seq2Seq(plain, settings).ready()
    with timed() as fast:
        ours = model.write_texts(texts, QUIET, **decoding)
    rows = [
        (
            name,
            f"{took.cpu / len(texts):.2f}",
            f"{sum(len(each.split()) for each in abstracts) / len(texts):.0f}",
        )
        for name, took, abstracts in (("Earmark", fast, ours), ("generate", slow, theirs))
    ]
    print(table(("Written by", "CPU seconds a clip", "words"), rows))


if __name__ == "__main__":
    main()

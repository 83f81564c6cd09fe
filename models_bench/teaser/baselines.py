"""Teasers that need no training."""

from collections.abc import Sequence

from corpus.text.language import language
from models_bench.teaser.settings import PRESETS
from models_bench.teaser.talks import Talk, in_form
from workspace.progress import Progress

FIRST_WORDS = 50


def first_words(talks: Sequence[Talk], progress: Progress) -> list[str]:
    return [_first_words(talk) for talk in talks]


def _first_words(talk: Talk) -> str:
    spoken = language(talk.language)
    kept, words = [], 0
    for piece in spoken.pieces(spoken.join(talk.utterances[:FIRST_WORDS])):
        if words >= FIRST_WORDS:
            break
        kept.append(piece)
        words += spoken.count_words(piece)
    return "".join(kept)


def untuned(talks: Sequence[Talk], progress: Progress) -> list[str]:
    """The default's base model as it comes, asked to sum up a talk's title, group and opening."""
    # Imported here, since `first_words` needs no torch.
    from models_bench.pretrained import load_generator
    from models_bench.seq2seq.model import Seq2Seq
    from models_bench.teaser.reading import opening

    settings = PRESETS["default"]
    inputs = [f"Summarize: {opening(in_form(talk, 'clean'), settings.input_tokens)}" for talk in talks]
    model = Seq2Seq(load_generator(settings.base_model), settings).ready()
    return model.write_texts(inputs, progress, what="talks", **settings.restraints)

"""Algorithm 1 of Li et al. (2021), as its prose has it, and the fixed cuts that it is compared with.

The printed algorithm loses sentences. Here each entity spans an interval of sentences, intervals that share a
sentence merge, and every other sentence stands alone.
"""

from collections.abc import Sequence
from itertools import accumulate

from corpus.text.language import Language
from corpus.transcript import Utterance
from models_bench.hierarchy.coreference import Resolver
from models_bench.hierarchy.settings import Settings
from models_bench.hierarchy.turns import Sentence, Turn

Chunk = list[Sentence]

FIRST_PERSON = {"i", "me", "my", "myself"}


def semantic_chunks(turn: Turn, spoken: Language, resolve: Resolver, settings: Settings) -> list[Chunk]:
    words = [spoken.count_words(sentence.text) for sentence in turn]
    before = [0, *accumulate(words)]
    tied: set[int] = set()  # The sentences that stay with the one before.
    for chain in resolve([sentence.text for sentence in turn], spoken):
        places = [sentence for sentence, _ in chain]
        if len(chain) < settings.least_mentions or {text.lower() for _, text in chain} <= FIRST_PERSON:
            continue
        if before[max(places) + 1] - before[min(places)] <= settings.most_span_words:
            tied.update(range(min(places) + 1, max(places) + 1))

    chunks: list[Chunk] = []
    room = 0
    for at, sentence in enumerate(turn):
        if at not in tied or words[at] > room:
            chunks.append([])
            room = settings.chunk_words
        chunks[-1].append(sentence)
        room -= words[at]
    return chunks


def fixed_chunks(utterances: Sequence[Utterance], spoken: Language, size: int) -> list[Chunk]:
    """Every `size` words, whoever speaks."""
    split = str.split if spoken.spaced else spoken.words
    words = [(word, utterance.index) for utterance in utterances for word in split(utterance.text)]
    cuts = (words[first : first + size] for first in range(0, len(words), size))
    return [
        [Sentence(spoken.join(word for word, _ in cut), sorted({at for _, at in cut}), "")] for cut in cuts
    ]

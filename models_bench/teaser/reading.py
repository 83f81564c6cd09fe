"""What the model reads of a talk: its title and group, its likeliest topics and most telling sentences."""

from collections.abc import Collection

from corpus.text.language import STOPS
from models_bench.teaser.salience import Salience, Wording
from models_bench.teaser.talks import Talk

TOPICS = 12
WORDS_A_TOKEN = 0.62
"""Leaves room for the title and the topics."""
LEAST_WORDS = 6
REPEAT_WORTH = 0.4
"""Of a word that an earlier pick holds."""
SHORTNESS = 0.6
"""A sentence's worth is divided by its length to this power."""
OPENING_BONUS = 0.6
"""Talks state their subject early. It halves by the fourth sentence."""


def opening(talk: Talk, tokens: int) -> str:
    """As the paper reads a talk. The tokenizer cuts what is too long."""
    return " ".join([*_details(talk), *talk.utterances[:tokens]])


def digest(talk: Talk, salience: Salience, tokens: int, own: Collection[str] | None = None) -> str:
    wording = Wording(talk)
    topical = [word for word in wording.words if len(word) > 1 and not wording.language.is_stop_word(word)]
    chances = salience.chances(wording, [word for word in topical if word not in wording.group], own)
    topics = sorted(chances, key=chances.__getitem__, reverse=True)[:TOPICS]
    picks = telling_sentences(wording, chances, round(tokens * WORDS_A_TOKEN))
    return " ".join(
        [
            "Describe this talk.",
            *_details(talk),
            f"Topics: {' '.join(topics)}.",
            "Talk:",
            *(talk.utterances[at] for at in picks),
        ]
    )


def telling_sentences(wording: Wording, chances: dict[str, float], words: int) -> list[int]:
    """The positions, in order, of sentences that fill about `words` and repeat each other little."""
    if wording.length <= words:
        return list(range(len(wording.sentences)))
    worth = dict(chances)
    waiting = {
        at: [word for word in dict.fromkeys(sentence) if word in worth]
        for at, sentence in enumerate(wording.sentences)
    }

    def merit(at: int) -> float:
        length = max(2 * LEAST_WORDS, len(wording.sentences[at]))
        early = 1 + OPENING_BONUS * 3 / (3 + at)
        return float(early * sum([worth[word] for word in waiting[at]]) / length**SHORTNESS)

    picks = []
    while words > LEAST_WORDS and waiting:
        picks.append(max(waiting, key=merit))
        words -= len(wording.sentences[picks[-1]])
        for word in waiting.pop(picks[-1]):
            worth[word] *= REPEAT_WORTH
    return sorted(picks)


def _details(talk: Talk) -> list[str]:
    details = (("Title", talk.title), ("By", talk.group))
    return [f"{name}: {text}{'' if text.endswith(STOPS) else '.'}" for name, text in details if text]

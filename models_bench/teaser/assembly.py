"""Builds one teaser from the sentences of several drafts, by the ROUGE that it can expect.

A gram's chance of being in the description is the share of the drafts that have it, mixed with its salience.
This is minimum Bayes risk decoding, a sentence at a time.
"""

from collections import Counter
from collections.abc import Sequence

from models_bench.teaser.salience import Salience, Wording, grams_of

DRAFT_WEIGHT = 0.15
PAIR_WEIGHT = 10
"""Of ROUGE-2, beside ROUGE-1."""
REPEAT_CHANCES = {"stop word": 0.7, "word": 0.2, "pair": 0.05}
"""That a description has a gram again. It may say "the" five times, but seldom a full name twice."""
BEAMS = 6
MOST_SENTENCES = 5


def assemble(
    drafts: Sequence[Sequence[str]], allowed: Sequence[str], wording: Wording, salience: Salience
) -> list[str]:
    """Some of the `allowed` sentences, none repeating three words of another, in the drafts' order."""
    words = {sentence: wording.language.words(sentence) for draft in (*drafts, allowed) for sentence in draft}
    grams = {sentence: Counter(grams_of(each)) for sentence, each in words.items()}
    trigrams = {
        sentence: set(zip(each, each[1:], each[2:], strict=False)) for sentence, each in words.items()
    }
    in_drafts = [sum(map(grams.__getitem__, draft), Counter()) for draft in drafts]
    chances = salience.chances(wording, {gram: None for each in grams.values() for gram in each})
    matches: dict[tuple[str, int], float] = {}

    def expected_matches(gram: str, count: int) -> float:
        if (gram, count) not in matches:
            kind = "pair" if " " in gram else "stop word" if wording.language.is_stop_word(gram) else "word"
            credited = count if kind == "stop word" else 1
            drafted = sum(min(credited, draft[gram]) for draft in in_drafts) / len(drafts)
            again = REPEAT_CHANCES[kind] * chances[gram]
            salient = sum(chances[gram] * again**at for at in range(count))
            weight = PAIR_WEIGHT if kind == "pair" else 1
            matches[gram, count] = weight * (DRAFT_WEIGHT * drafted + (1 - DRAFT_WEIGHT) * salient)
        return matches[gram, count]

    def expected_rouge(teaser: tuple[str, ...]) -> float:
        held = sum(map(grams.__getitem__, teaser), Counter())
        length = sum(len(words[sentence]) for sentence in teaser) + salience.tallies.description_words
        return sum([expected_matches(*each) for each in held.items()]) / length

    merits: dict[tuple[str, ...], float] = {(): 0.0}
    beams: list[tuple[str, ...]] = [()]
    for _ in range(MOST_SENTENCES):
        longer = {
            tuple(sorted((*teaser, sentence))): 0.0
            for teaser in beams
            for sentence in allowed
            if sentence not in teaser
            and all(trigrams[sentence].isdisjoint(trigrams[each]) for each in teaser)
        }
        merits |= {teaser: expected_rouge(teaser) for teaser in longer}
        beams = sorted(longer, key=merits.__getitem__, reverse=True)[:BEAMS]

    places = {sentence: at for draft in drafts for at, sentence in enumerate(draft)}
    # At one place, the sentence that names the speaker comes before one that may say "she".
    return sorted(
        max(merits, key=merits.__getitem__),
        key=lambda sentence: (
            places.get(sentence, MOST_SENTENCES),
            wording.group.isdisjoint(words[sentence]),
        ),
    )

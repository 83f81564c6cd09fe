"""Meetings in which people pick the decisions, which are shorter than the rest, and skip the small talk."""

from random import Random

from tests.models_bench.releases import WORDS, label, recording

SMALL_TALK = ["hello there how was your weekend", "lovely weather we are having today"]
UTTERANCES = 20


def meeting(name, split, clips=4, *, relabel=lambda picks: picks):
    """Its last clip is chit-chat. `relabel` changes each clip's picks."""
    generator, texts, labels = Random(name), [], {}
    for number in range(clips):
        said = [" ".join(generator.choices(WORDS, k=generator.randint(7, 12))) for _ in range(UTTERANCES)]
        picks = sorted(generator.sample(range(UTTERANCES), 5))
        for at in picks:
            said[at] = f"so we decided on {' '.join(generator.choices(WORDS, k=2))}"
        texts.append(said)
        labels[number] = [label([number * UTTERANCES + at for at in relabel(picks)], "We turn to the layer.")]
    row, summaries = recording(name, split, [*texts, generator.choices(SMALL_TALK, k=8)], labels)
    row.chitchat_clips = [clips]
    return row, summaries


def meetings(relabel=lambda picks: picks):
    """`relabel` applies to the validation and test splits."""
    held_out = [meeting(split, split, 2, relabel=relabel) for split in ("validation", "test")]
    return [*(meeting(f"meeting-{number}", "train") for number in range(4)), *held_out]

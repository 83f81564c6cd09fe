"""A simulated team of eight on a corpus with people's extracts, and how often the flags are right.

Honest members start from the corpus's own extract and stray from it. They differ in speed, and now and then
quote the transcript, repeat an abstract or give up on a clip. A careless one has one habit, most of the time.
"""

import argparse
import gzip
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from annotation.dashboard.flags import flags_of
from annotation.dashboard.signs import SUMMARY_SIGNS, Piece, Team
from annotation.kinds.kind import Material
from annotation.kinds.summary import Summary, SummaryLabel
from corpus.transcript import Utterance

PEOPLE, CLIP_MS = 8, 300_000
HABIT_SHARE = 0.7
MS_A_WORD = 250
OPENINGS = ("In this clip the speakers talk about", "The group goes over", "They discuss")


class SourceClip(NamedTuple):
    recording: str
    number: int
    utterances: list[Utterance]
    extracts: list[list[int]]
    """What each of the corpus's own annotators picked."""


class Answer(NamedTuple):
    person: str
    clip: SourceClip
    label: SummaryLabel
    ms: int


@dataclass
class Member:
    name: str
    rng: random.Random
    habit: str | None
    ms_a_word: float
    gives_up: float
    last_abstract: str = ""

    def answer(self, clip: SourceClip) -> Answer:
        rng, lines = self.rng, clip.utterances
        habit = self.habit if rng.random() < HABIT_SHARE else None
        ms = sum(line.word_count for line in lines) * self.ms_a_word * rng.lognormvariate(0, 0.4)
        ms = round(ms / 8 if habit == "fast" else ms)
        source = rng.choice(clip.extracts)
        if habit == "chitchat" or rng.random() < (self.gives_up if source else 0.8):
            return Answer(self.name, clip, SummaryLabel(chitchat=True), ms // 3)
        strays = rng.choices(lines, [line.word_count + 1 for line in lines], k=3)
        picks = {pick for pick in source if rng.random() < 0.6} | {
            line.index for line in strays[len(source) < 3 :]
        }
        if habit == "first_lines":
            picks = {line.index for line in lines[: rng.randint(3, 7)]}
        if self.last_abstract and (habit == "reused" or rng.random() < 0.03):
            abstract = f"{self.last_abstract.rsplit(' ', 1)[0]} {rng.choice(('too', 'again', 'here'))}"
        else:
            abstract = self._abstract(lines, copied=habit == "copied" or rng.random() < 0.05)
        self.last_abstract = abstract
        return Answer(self.name, clip, SummaryLabel(tuple(sorted(picks)), abstract), ms)

    def _abstract(self, lines: list[Utterance], *, copied: bool) -> str:
        words = " ".join(line.text for line in lines).split()
        start = self.rng.randrange(max(len(words) - 30, 1))
        if copied:
            return " ".join(words[start : start + 30])
        quoted = words[start : start + self.rng.randint(0, 8)]
        return " ".join([self.rng.choice(OPENINGS), *self.rng.choices(words, k=20), *quoted])


def read_recordings(path: Path) -> list[dict[str, Any]]:
    """The bundle's lines that have an extract."""
    recordings = map(msgspec.json.decode, gzip.decompress(path.read_bytes()).splitlines())
    return [each for each in recordings if any("extract" in made for made in each["annotations"])]


def clips_of(recording: dict[str, Any]) -> list[SourceClip]:
    by_number = defaultdict(list)
    for index, line in enumerate(recording["utterances"]):
        start, end = round(line["start"] * 1000), round(line["end"] * 1000)
        by_number[start // CLIP_MS].append(
            Utterance(index, start, end, line["text"], len(line["text"].split()))
        )
    extracts = [set(made["extract"]) for made in recording["annotations"] if "extract" in made]
    return [
        SourceClip(
            recording["id"],
            number,
            lines,
            [[line.index for line in lines if line.index in each] for each in extracts],
        )
        for number, lines in sorted(by_number.items())
    ]


def team(seed: int, careless: int) -> list[Member]:
    rng = random.Random(seed)
    habits = [*rng.sample(list(SUMMARY_SIGNS), careless), *[None] * (PEOPLE - careless)]
    rng.shuffle(habits)
    return [
        Member(f"simulated-{number}", rng, habit, MS_A_WORD * rng.lognormvariate(0, 0.3), rng.uniform(0, 0.1))
        for number, habit in enumerate(habits, 1)
    ]


def answers(
    members: list[Member], recordings: Sequence[list[SourceClip]], labels_each: int, overlap: int = 2
) -> Iterator[Answer]:
    """Clips go out in order, to `overlap` people at a time who each do five, as in a queue."""
    rng = members[0].rng
    clips = (clip for recording in rng.sample(recordings, len(recordings)) for clip in recording)
    for _ in range(labels_each // 5):
        order = rng.sample(members, PEOPLE)
        for first in range(0, PEOPLE, overlap):
            for clip in [next(clips) for _ in range(5)]:
                yield from (member.answer(clip) for member in order[first : first + overlap])


def flagged(
    members: list[Member], recordings: Sequence[list[SourceClip]], labels_each: int, overlap: int = 2
) -> set[str]:
    pieces = defaultdict(list)
    for number, (person, clip, label, ms) in enumerate(answers(members, recordings, labels_each, overlap), 1):
        figures = Summary().figures(label, Material(clip.utterances, "en", clip.number * CLIP_MS))
        words = sum(line.word_count for line in clip.utterances)
        pieces[person].append(Piece(number, hash(clip.recording), id(clip), words, ms, figures))
    return {flag.person for flag in flags_of(Team({person: own[::-1] for person, own in pieces.items()}))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 10), metavar=("FROM", "BEFORE"))
    parser.add_argument("--labels", type=int, nargs="+", default=[10, 30, 60], help="for each person")
    parser.add_argument("--overlap", type=int, choices=[1, 2, 4], default=2)
    options = parser.parse_args()
    recordings, seeds = [clips_of(each) for each in read_recordings(options.bundle)], range(*options.seeds)
    for labels_each in options.labels:
        people, found, exact = Counter[str](), Counter[str](), 0
        for seed in seeds:
            members = team(seed, careless=2)
            names = flagged(members, recordings, labels_each, options.overlap)
            people.update(member.habit or "honest" for member in members)
            found.update(member.habit or "honest" for member in members if member.name in names)
            exact += names == {member.name for member in members if member.habit}
        counts = ", ".join(f"{habit} {found[habit]}/{people[habit]}" for habit in ("honest", *SUMMARY_SIGNS))
        print(f"{labels_each} labels each: just the two in {exact}/{len(seeds)} teams. Flagged: {counts}")


if __name__ == "__main__":
    main()

"""Writes teasers with a finished run."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from corpus.text.language import language
from models_bench.model_files import load_parts
from models_bench.pretrained import language_warning
from models_bench.run_folder import RunRecord
from models_bench.seq2seq.tuning import load_tuned
from models_bench.teaser.assembly import assemble
from models_bench.teaser.baselines import first_words
from models_bench.teaser.drafting import Drafter, can_draft
from models_bench.teaser.material import Material, material_of
from models_bench.teaser.names import NameCheck, Vocabulary
from models_bench.teaser.reading import digest, opening
from models_bench.teaser.salience import Salience, Tallies, Wording
from models_bench.teaser.settings import Settings
from models_bench.teaser.talks import Talk, Writer, in_form
from workspace.progress import Progress
from workspace.wording import counted

LEAST_DESCRIPTIONS = 2
"""A word that the talk lacks must have been in this many, to be drafted."""


class Learned(Struct):
    """What a run holds beside its weights."""

    vocabulary: Vocabulary
    tallies: Tallies | None


class TeaserWriter:
    def __init__(self, run: RunRecord, folder: Path, *, plain: bool = False) -> None:
        """`plain` drafts with Transformers' `generate`, as is done for any model not of T5's kind."""
        self._settings = msgspec.convert(run.settings, Settings)
        self._model = load_tuned(run, folder, self._settings)
        learned, _ = load_parts(folder, Learned)
        self._names = NameCheck(learned.vocabulary)
        self._salience = Salience(learned.tallies) if learned.tallies else None
        self._drafter = None
        if learned.tallies and self._settings.drafts > 1 and can_draft(self._model) and not plain:
            grams = learned.tallies.grams
            words = (word for word in learned.vocabulary.ordinary if word in grams)
            used = [word for word in words if grams[word][1] >= LEAST_DESCRIPTIONS]
            self._drafter = Drafter(self._model, self._settings, used)

    def __call__(self, talks: Sequence[Talk], progress: Progress) -> list[str]:
        if warning := language_warning(self._settings.base_model, {talk.language for talk in talks}):
            progress.log(warning)
        if not self._settings.title_and_group:
            talks = [talk.transcript_alone() for talk in talks]
        shown = [in_form(talk, self._settings.form) for talk in talks]
        materials = self.materials(shown, progress)
        teasers = list(map(self.teaser, shown, self.drafts(shown, materials, progress), materials))
        if unwritten := teasers.count(""):
            progress.log(
                f"No draft kept to the words of {counted(unwritten, 'talk')}, whose opening stands in."
            )
        teasers = [
            teaser or first for teaser, first in zip(teasers, first_words(shown, progress), strict=True)
        ]
        # Cleaning took the accents off the speaker's name.
        return [
            teaser.replace(read.group, talk.group) if read.group else teaser
            for teaser, read, talk in zip(teasers, shown, talks, strict=True)
        ]

    def materials(self, talks: Sequence[Talk], progress: Progress) -> list[Material]:
        if not self._salience or self._settings.drafts == 1:
            return [Material({}, [])] * len(talks)
        materials = []
        for done, talk in enumerate(talks):
            progress.advance("Reading", done, len(talks))
            materials.append(material_of(talk, self._salience, self._settings.quotations))
        return materials

    def drafts(
        self, talks: Sequence[Talk], materials: Sequence[Material], progress: Progress
    ) -> list[list[str]]:
        settings, salience, each = self._settings, self._salience, self._settings.drafts
        if salience and settings.reads == "digest":
            inputs = [digest(talk, salience, settings.input_tokens) for talk in talks]
        else:
            inputs = [opening(talk, settings.input_tokens) for talk in talks]
        if self._drafter:
            return self._drafter(inputs, [each.likely for each in materials], progress)
        decoding = settings.restraints
        if each > 1:
            sampling = {"top_k": settings.top_tokens, "temperature": settings.temperature}
            decoding |= sampling | {"do_sample": True, "num_return_sequences": each}
        written = self._model.write_texts(inputs, progress, what="talks", **decoding)
        return [written[first : first + each] for first in range(0, len(written), each)]

    def teaser(self, talk: Talk, drafts: Sequence[str], material: Material) -> str:
        """Empty where no sentence may stand, or where the talk has no words to go by."""
        spoken = language(talk.language)
        sentences = [spoken.sentences(draft) for draft in drafts]
        allowed = self._names.grounded(dict.fromkeys(each for draft in sentences for each in draft), talk)
        # A draft that ran out of tokens ends in part of a sentence.
        allowed = [each for each in allowed if spoken.ends_sentence(each)] or allowed
        if self._salience and len(drafts) > 1:
            allowed = assemble(sentences, [*allowed, *material.sentences], Wording(talk), self._salience)
        return spoken.join(allowed) if talk.utterances else ""


def load(run: RunRecord, folder: Path) -> Writer:
    return TeaserWriter(run, folder)

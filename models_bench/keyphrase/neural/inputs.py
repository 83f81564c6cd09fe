"""What a model reads of a passage: its text, or one of the two hierarchical inputs of a chapter.

Training builds those from the labelled paragraph phrases. After it, they come from a paragraph model.
"""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from models_bench.keyphrase.neural.settings import TrainingSettings
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.keyphrase.systems import load_extractor
from models_bench.registry import trainable
from models_bench.run_folder import MODEL, PLAN, RECORD, UNFINISHED, WEIGHTS, RunRecord, read_run
from workspace.errors import Refused
from workspace.progress import Progress

PARAGRAPH_RUN = f"{MODEL}/paragraph_model"
PARAGRAPH_BASELINES = ("tfidf", "yake")
"""The others need labels."""


def sentences_of(passage: Passage) -> Iterator[str]:
    for utterance in passage.utterances:
        yield from language(passage.language).sentences(utterance)


def condensed(chapter: Passage, settings: TrainingSettings) -> Passage:
    """The chapter with its paragraphs' phrases in place of its text. With none, it keeps its text."""
    parts = []
    for paragraph in chapter.paragraphs:
        sentences = list(sentences_of(paragraph)) if settings.input == "sentences" else []
        finder = PhraseFinder(sentences, language(chapter.language))
        for phrase in paragraph.keyphrases:
            host = " ".join(sentences[at] for at in finder.find(phrase) or ())
            parts.append(f"{host} = {phrase};" if host else f"{phrase};")
    return replace(chapter, utterances=parts, text=" ".join(parts)) if parts else chapter


def reading_input(extract: Extractor, settings: TrainingSettings, folder: Path) -> Extractor:
    """Makes `extract` read what the run in `folder` was trained to read."""
    if settings.input == "text":
        return extract
    named = settings.paragraph_model
    paragraph_model = load_extractor(named if named in PARAGRAPH_BASELINES else str(folder / PARAGRAPH_RUN))

    def extract_from_chapters(chapters: Sequence[Passage], progress: Progress) -> list[list[str]]:
        nested = [chapter.paragraphs or [chapter] for chapter in chapters]
        phrases = iter(paragraph_model([paragraph for inner in nested for paragraph in inner], progress))
        filled = (
            replace(chapter, paragraphs=[replace(paragraph, keyphrases=next(phrases)) for paragraph in inner])
            for chapter, inner in zip(chapters, nested, strict=True)
        )
        return extract([condensed(chapter, settings) for chapter in filled], progress)

    return extract_from_chapters


def paragraph_run(settings: TrainingSettings, folder: Path) -> RunRecord | None:
    """The run that `paragraph_model` names, or None for a baseline. A resumed run reads its own copy."""
    named = settings.paragraph_model
    if named in PARAGRAPH_BASELINES:
        return None
    source = folder / PARAGRAPH_RUN if (folder / PARAGRAPH_RUN).exists() else Path(named)
    if source.is_dir():
        run = read_run(source)
        if trainable(run.model).task == "keyphrases" and run.level == "paragraphs":
            return run
    raise Refused(
        f"{named} cannot be the paragraph_model; name {' or '.join(PARAGRAPH_BASELINES)}, "
        "or the folder of a keyphrase run on paragraphs.",
        field="settings",
    )


def keep_paragraph_run(settings: TrainingSettings, folder: Path) -> None:
    """Copies it in, so that this run outlives the original."""
    if (folder / PARAGRAPH_RUN).exists():
        return
    source, partial = Path(settings.paragraph_model), folder / UNFINISHED / "paragraph_model"

    def unneeded(inside: str, names: list[str]) -> set[str]:
        return set(names) - {PLAN, RECORD, WEIGHTS, MODEL} if Path(inside) == source else set()

    shutil.copytree(source, partial, ignore=unneeded, dirs_exist_ok=True)
    (folder / MODEL).mkdir(exist_ok=True)
    partial.rename(folder / PARAGRAPH_RUN)

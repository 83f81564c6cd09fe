"""One training run of a generator, One2Set or SEG-NET, from its passages to its record."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from models_bench.fitting import Fitting
from models_bench.keyphrase.neural.inputs import condensed, keep_paragraph_run, paragraph_run
from models_bench.keyphrase.neural.settings import TrainingSettings
from models_bench.keyphrase.passages import Passage, labelled_passages
from models_bench.run_folder import RunPlan, RunRecord
from workspace.errors import Refused
from workspace.progress import Progress


class Training(Fitting):
    _settings: TrainingSettings

    def __init__(
        self, plan: RunPlan, settings: TrainingSettings, release: Path, folder: Path, progress: Progress
    ) -> None:
        super().__init__(plan, settings, release, folder, progress)
        labelled = self._labelled()
        self._trained_on = [passage.recording for passage in labelled]
        self.passages = self.reach(labelled)
        self.findings["training_passages"] = len(self.passages)
        self._paragraph_run: RunRecord | None = None
        if settings.input != "text":
            self._condense()

    def _labelled(self) -> list[Passage]:
        level = self._plan.level
        assert level is not None
        if self._settings.input != "text" and level != "chapters":
            raise Refused(
                f"input={self._settings.input} is for chapters; train at that level.", field="level"
            )
        labelled = [each for each in labelled_passages(self._release, level, "train") if each.keyphrases]
        if not labelled:
            raise Refused(
                f"The release's train split has no {level} with keyphrases; label some and release again."
            )
        return labelled

    def _condense(self) -> None:
        self._paragraph_run = paragraph_run(self._settings, self._folder)
        bare = sum(not any(inner.keyphrases for inner in chapter.paragraphs) for chapter in self.passages)
        if bare == len(self.passages):
            raise Refused(
                f"input={self._settings.input} needs paragraphs with keyphrases in the training chapters; "
                "label some and release again, or use input=text.",
                field="settings",
            )
        self.count("chapters_read_as_text", bare, "have no paragraph phrase, so their text was read")
        self.passages = [condensed(chapter, self._settings) for chapter in self.passages]

    def count(self, finding: str, passages: int, predicate: str) -> None:
        """Records how many training passages something befell, with a note if there are any."""
        self.findings[finding] = passages
        if passages:
            self.note(f"{passages:,} of {len(self.passages):,} training {self._plan.level} {predicate}.")

    def fit(self, *arguments: Any, **options: Any) -> None:
        if self._paragraph_run:
            keep_paragraph_run(self._settings, self._folder)
        super().fit(*arguments, **options)

    def finish(
        self, base_model: str | None = None, revision: str | None = None, packages: Iterable[str] = ()
    ) -> RunRecord:
        run = self.record(
            trained_on=self._trained_on, base_model=base_model, revision=revision, packages=packages
        )
        if self._paragraph_run:
            run.trained_on = list(dict.fromkeys(run.trained_on + self._paragraph_run.trained_on))
            run.tuned_on = self._paragraph_run.tuned_on
        return run

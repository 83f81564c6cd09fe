"""Best-Worst Scaling of four summaries of a clip, as in StreamHover (Cho et al. 2021, Table 5)."""

from typing import Annotated

from msgspec import Meta, Struct

from annotation.kinds.kind import Kind, Material, NoRules, Shown
from workspace.errors import Refused

SYSTEMS = 4
CRITERIA = {"fluency": "Fluency", "informativeness": "Informativeness", "overall": "Overall quality"}
OPENING_CHARACTERS = 90

Place = Annotated[int, Meta(ge=0, lt=SYSTEMS)]


class BestAndWorst(Struct, frozen=True):
    best: Place | None = None
    worst: Place | None = None


class BestWorstLabel(Struct):
    """Positions in the task's `summaries`, from 0. Each judge has an order of their own."""

    fluency: BestAndWorst = BestAndWorst()
    informativeness: BestAndWorst = BestAndWorst()
    overall: BestAndWorst = BestAndWorst()


class BestWorstFigures(Struct):
    """Positions in the study's systems, by criterion."""

    best: dict[str, int]
    worst: dict[str, int]


class BestWorst(Kind[BestWorstLabel, NoRules]):
    name = "best_worst"
    title = "Best-Worst Scaling"
    description = (
        "Judges compare four systems' summaries of a clip, unnamed, and pick the best and the worst."
    )
    judges = True
    lease_minutes = 30
    overlap = 5
    label_shape = BestWorstLabel
    rules_shape = NoRules

    def check(self, label: BestWorstLabel, material: Material, rules: NoRules) -> BestWorstLabel:
        for criterion, title in CRITERIA.items():
            choice: BestAndWorst = getattr(label, criterion)
            if choice.best is None or choice.worst is None:
                raise Refused(f"Pick the best and the worst summary for {title.lower()}.", field=criterion)
            if choice.best == choice.worst:
                raise Refused(
                    f"One summary cannot be both the best and the worst for {title.lower()}.", field=criterion
                )
        return label

    def figures(self, label: BestWorstLabel, material: Material) -> BestWorstFigures:
        systems = [each.system for each in material.summaries]
        return BestWorstFigures(
            {criterion: systems[getattr(label, criterion).best] for criterion in CRITERIA},
            {criterion: systems[getattr(label, criterion).worst] for criterion in CRITERIA},
        )

    def shown(self, label: BestWorstLabel, material: Material) -> Shown:
        """The summaries get letters that are the same for all judges, and say nothing of the systems."""
        texts = [each.text for each in material.summaries]
        letters = dict(zip(sorted(texts), "ABCD", strict=True))
        picks = [
            f"{title}: best {letters[texts[choice.best]]}, worst {letters[texts[choice.worst]]}"
            for criterion, title in CRITERIA.items()
            for choice in [getattr(label, criterion)]
        ]
        key = [f"{letter}: {text[:OPENING_CHARACTERS].rstrip()}…" for text, letter in letters.items()]
        return Shown("\n".join([*picks, "", *key]), {})

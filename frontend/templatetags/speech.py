"""The choice of a recogniser, which several forms offer, and two transcripts' aligned words."""

from django import template

from corpus.recognition import DEFAULT_RECOGNISER, RECOGNISERS, Silence
from models_bench.leaderboard import Example
from models_bench.metrics.word_errors import Aligned
from models_bench.transcribing import tuned_recognisers
from workspace.models import Project

register = template.Library()


@register.inclusion_tag("speech/recogniser_fields.html")
def recogniser_fields(project: Project) -> dict[str, object]:
    return {
        "recognisers": RECOGNISERS,
        "default": DEFAULT_RECOGNISER,
        "runs": tuned_recognisers(project),
        "silence": Silence(),
    }


@register.filter
def pairs(example: Example) -> list[Aligned]:
    return [
        Aligned(said.text, heard.text)
        for said, heard in zip(example.reference, example.predicted, strict=True)
    ]

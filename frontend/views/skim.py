"""Learning what is in recordings without playing them."""

from django.db.models import F
from django.http import HttpResponse
from msgspec import Struct

from annotation.models import PreviewPart
from annotation.previews.access import skimmable, skimmable_recording
from annotation.previews.gather import previews_of
from annotation.previews.shapes import Preference, Previews
from corpus.library import library
from corpus.media import playable
from corpus.search import matching
from frontend.views.page import InProject, paged, project_page, query, show
from models_bench.previews.choice import BOARDS, usable_runs
from workspace.access import Ability
from workspace.models import Project
from workspace.shapes import plain

CARDS_A_PAGE = 12
# A thumbnail is too narrow for a pointer to tell more apart.
MOST_CLIPS_ON_A_CARD = 100
PHRASES_ON_A_CARD = 4


class SkimQuery(Struct):
    source: Preference = "best"
    search: str = ""


@project_page(Ability.READ)
def gallery(request: InProject) -> HttpResponse:
    project, asked = request.membership.project, query(request, SkimQuery)
    page = paged(
        request, matching(library(project), asked.search).order_by(F("live").desc(), "-id"), CARDS_A_PAGE
    )
    shown = list(skimmable(request.user, project.recordings.filter(pk__in=[each.pk for each in page])))
    previews = {each.recording: _thinned(each) for each in previews_of(project, shown, asked.source)}
    previewers = {each.part: each for each in project.previewers.select_related("job")}
    runs = usable_runs(project)
    return show(
        request,
        "skim_gallery",
        "skim",
        page=page,
        cards=[(each, playable(each), _topics(previews.get(each.pk))) for each in page],
        previews=plain(previews),
        withheld=len(previews) < len(page),
        asked=asked,
        sources=_sources(project),
        parts=[
            (part, previewers.get(part), [run for run in runs if run.board == board])
            for part, board in BOARDS.items()
        ],
    )


@project_page(Ability.READ)
def recording(request: InProject, id: int) -> HttpResponse:
    project, asked = request.membership.project, query(request, SkimQuery)
    found = skimmable_recording(request.user, project=project, pk=id)
    [previews] = previews_of(project, [found], asked.source)
    return show(
        request,
        "skim",
        "skim",
        recording=found,
        previews=previews,
        skimming={"previews": plain(previews), "media": plain(playable(found))},
        asked=asked,
        sources=_sources(project),
    )


def _sources(project: Project) -> dict[Preference, str]:
    chosen = dict(project.previewers.values_list("part", "name"))
    run = chosen.get(PreviewPart.EXTRACTS) or chosen.get(PreviewPart.CHAPTERS)
    sources: dict[Preference, str] = {"best": "Best available", "labels": "Labels only"}
    if run:
        sources["run"] = f"Only {run}" if len(chosen) == 1 else "The chosen runs only"
    return sources | {"longest": "The longest utterances"}


def _thinned(previews: Previews) -> Previews:
    step = -(-len(previews.clips) // MOST_CLIPS_ON_A_CARD)
    # From the end, since a live card asks for what follows its last clip.
    previews.clips = previews.clips[:: -(step or 1)][::-1]
    return previews


def _topics(previews: Previews | None) -> list[str] | None:
    """The first keyphrase of each of its first chapters. None where previews are withheld."""
    if previews is None:
        return None
    phrases = dict.fromkeys(chapter.keyphrases[0] for chapter in previews.chapters if chapter.keyphrases)
    return list(phrases)[:PHRASES_ON_A_CARD]

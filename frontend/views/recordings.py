"""One recording, and one clip with its labels."""

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.labels import ranked_labels
from corpus.library import library
from corpus.media import playable
from corpus.models import Clip, Recording
from corpus.recordings import decode_utterances, utterances_of
from corpus.transcript import SPLITS, Utterance
from frontend.timeline import timeline
from frontend.views.page import InProject, project_page, show
from workspace.access import Ability
from workspace.shapes import plain


@project_page(Ability.READ)
def recording(request: InProject, id: int) -> HttpResponse:
    found = get_object_or_404(library(request.membership.project), pk=id)
    accepted = ranked_labels(request.membership.project).filter(recording=found)
    clips = found.clips.defer("utterances").annotate(
        label_count=Count("labels", filter=Q(labels__in=accepted))
    )
    return show(
        request,
        "recording",
        "recordings",
        recording=found,
        clips=clips.order_by("number"),
        labels=accepted.filter(clip=None).defer("figures"),
        splits=SPLITS,
        listening=listening_data(found, 0, found.duration_ms, utterances_of(found)),
    )


@project_page(Ability.READ)
def clip(request: InProject, id: int) -> HttpResponse:
    project = request.membership.project
    found = get_object_or_404(Clip.objects.select_related("recording"), recording__project=project, pk=id)
    utterances = decode_utterances(found.utterances)
    labels = list(ranked_labels(project).filter(clip=found))
    numbers = found.recording.clips.order_by("number").values_list("id", flat=True)
    return show(
        request,
        "clip",
        "recordings",
        clip=found,
        timeline=timeline(found, utterances, labels),
        previous=numbers.filter(number__lt=found.number).last(),
        next=numbers.filter(number__gt=found.number).first(),
        listening=listening_data(found.recording, found.start_ms, found.playing_end_ms, utterances)
        | {"picks": [[label.annotator, label.content.get("extract", [])] for label in labels]},
    )


def listening_data(
    recording: Recording, start_ms: int, end_ms: int, utterances: list[Utterance]
) -> dict[str, object]:
    """What js/pages/listen.js needs to put a player beside a transcript."""
    return {
        "media": plain(playable(recording)),
        "start_ms": start_ms,
        "end_ms": end_ms,
        "language": recording.language,
        "utterances": plain(utterances),
    }

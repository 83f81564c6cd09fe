"""The browser of a recording's hierarchical summary."""

from django.http import HttpResponse

from annotation.api.hierarchies import Version
from annotation.hierarchies.levels import LEVEL_NAMES, Levels
from annotation.hierarchies.stored import JOB, hierarchy_of
from annotation.previews.access import skimmable_recording
from corpus.models import Recording
from corpus.recordings import utterances_of
from corpus.text.language import language
from corpus.transcript import Utterance
from frontend.views.page import InProject, project_page, query, show
from frontend.views.recordings import listening_data
from workspace.access import Ability
from workspace.models import Job, JobStatus

JOBS_SEARCHED = 20


@project_page(Ability.READ)
def browser(request: InProject, id: int) -> HttpResponse:
    recording = skimmable_recording(request.user, pk=id, project=request.membership.project)
    version = query(request, Version).version
    latest = hierarchy_of(recording)
    linked = None if version is None else hierarchy_of(recording, version)
    shown, context = linked or latest, {}
    if shown:
        levels, utterances, spoken = shown.levels, utterances_of(recording), language(recording.language)
        sizes = {
            name: sum(spoken.count_words(item.text) for item in getattr(levels, name)) for name in LEVEL_NAMES
        }
        context = {
            "lanes": [*reversed(sizes.items()), ("transcript", sum(each.word_count for each in utterances))],
            "browsing": listening_data(recording, 0, recording.duration_ms, utterances)
            | {"version": shown.pk, "levels": shown.content, "stems": _stems(levels, utterances, recording)},
        }
    return show(
        request,
        "hierarchy",
        "recordings",
        recording=recording,
        hierarchy=shown,
        is_earlier=shown != latest,
        link_is_stale=version is not None and linked is None,
        job=_latest_job(recording),
        **context,
    )


def _stems(levels: Levels, utterances: list[Utterance], recording: Recording) -> list[tuple[str, str]]:
    """Each word that can be lit, with its stem: the content words of the items, in all their forms."""
    spoken = language(recording.language)
    written = {
        word for name in LEVEL_NAMES for item in getattr(levels, name) for word in spoken.words(item.text)
    }
    said = set(spoken.words(" ".join(each.text for each in utterances)))
    # Who spoke is in most items, and is no topic.
    speakers = {"speaker", *spoken.words(" ".join({each.speaker for each in utterances}))}
    stems = {word: spoken.stem(word) for word in (written | said) - speakers if not spoken.is_stop_word(word)}
    wanted = {stems[word] for word in written & stems.keys()}
    return sorted((word, stem) for word, stem in stems.items() if stem in wanted)


def _latest_job(recording: Recording) -> Job | None:
    """Unless it succeeded, and so has nothing more to say."""
    jobs = recording.project.jobs.filter(name=JOB).defer("log")[:JOBS_SEARCHED]
    job = next((each for each in jobs if recording.pk in each.arguments["recordings"]), None)
    return None if job and job.status == JobStatus.SUCCEEDED else job

"""Which recordings are live. `corpus.live` has what they do, and loads every reader to do it."""

from corpus.models import Recording, Stream
from corpus.selection import Selection
from workspace.models import Project


def stream_of(recording: Recording) -> Stream | None:
    return Stream.objects.filter(recording=recording).first()


def live_ids(project: Project) -> set[int]:
    return set(Stream.objects.filter(recording__project=project).values_list("pk", flat=True))


def ended_only(project: Project, selection: Selection) -> Selection:
    """For what takes recordings whole."""
    live = live_ids(project)
    return selection.without(live, "live", "Recordings that have ended") if live else selection

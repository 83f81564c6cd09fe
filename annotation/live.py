"""What follows from a live recording's growth: its tasks, and its previews."""

from msgspec import structs

from annotation.kinds.registry import KINDS
from annotation.previews.previewers import keep_up
from annotation.tasks import fill_queues
from corpus import live
from corpus.live import Appending, Ending, NewStream, StreamState
from corpus.models import Clip, Recording
from workspace.database import atomic_in_turn
from workspace.models import Project


class Grown(StreamState):
    closed: list[int]
    """The numbers of the clips that this call closed."""
    warnings: list[str]


@atomic_in_turn()
def start_live(project: Project, new: NewStream) -> tuple[StreamState, bool]:
    recording, is_new = live.start_stream(project, new)
    keep_up(project)
    return live.state_of(recording), is_new


@atomic_in_turn()
def append(recording: Recording, appending: Appending) -> Grown:
    closed, warnings = live.append_utterances(recording, appending), []
    if closed:
        queues = recording.project.queues.all()
        warnings = fill_queues(queue for queue in queues if not KINDS[queue.kind].whole_recording)
        keep_up(recording.project)
    return _grown(recording, closed, warnings)


@atomic_in_turn()
def end_live(recording: Recording, ending: Ending) -> Grown:
    closed, warnings = live.end_stream(recording, ending), []
    if closed is not None:
        warnings = fill_queues(recording.project.queues.all())
        keep_up(recording.project)
    return _grown(recording, closed or [], warnings)


def _grown(recording: Recording, closed: list[Clip], warnings: list[str]) -> Grown:
    state = structs.asdict(live.state_of(recording))
    return Grown(**state, closed=[clip.number for clip in closed], warnings=warnings)

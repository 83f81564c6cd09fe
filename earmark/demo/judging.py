"""The demo's judging queues. A model wrote the hierarchy, with faults on purpose, and the judgements."""

from datetime import timedelta

from annotation.assignments import assign, submit
from annotation.hierarchies.levels import Item, Levels
from annotation.hierarchies.stored import store_hierarchy
from annotation.judging.studies import line_up, open_study
from annotation.kinds.best_worst import CRITERIA
from annotation.material import material_given
from annotation.models import Assignment, Task
from annotation.queues import NewQueue, open_queue
from corpus.models import Recording
from corpus.recordings import decode_utterances
from models_bench.judging.job import write_summaries
from models_bench.summarize.clips import Clip
from workspace.models import Project, Role, User
from workspace.people import add_member
from workspace.progress import QUIET

JUDGE, MODEL = "demo-judge", "model-judge"
POOL = [JUDGE, MODEL]
RECORDING = "counting-bees"
SYSTEMS = ["lead", "longest", "sumbasic", "textrank"]
ACTIVE_MS = 150_000

# For each clip: the best and the worst by each criterion.
PICKS = [
    [("longest", "sumbasic"), ("longest", "lead"), ("longest", "lead")],
    [("lead", "sumbasic"), ("longest", "sumbasic"), ("lead", "sumbasic")],
    [("lead", "longest"), ("textrank", "lead"), ("textrank", "sumbasic")],
    [("lead", "sumbasic"), ("longest", "sumbasic"), ("longest", "sumbasic")],
]

# The utterances; the Short, Medium and Long summaries; whether the grammar is right; what cleared up a doubt.
ITEMS = [
    (
        range(4, 13),
        "Forty households spent a year counting bees.",
        "After an argument over a fence, forty households set out to learn what makes a garden good for "
        "bees.",
        "Two neighbors argued about whether there were fewer bees, and found that nobody had measured it. "
        "A card in the library brought in forty households, to ask what makes one garden better than "
        "another.",
        True,
        None,
    ),
    (
        range(13, 25),
        "They watches a square meter for ten minutes each week.",
        "Each week people watched a square meter of flowers for ten minutes, and counted three groups of "
        "bees.",
        "Once a week, in warm and dry weather, people watched a square meter of flowers for ten minutes. "
        "Each landing was a visit by a honey bee, a bumblebee or another. By October there were nine "
        "hundred counts.",
        False,
        None,
    ),
    (
        range(28, 36),
        "They threw out April because of the disguise.",
        "Hoverflies were counted as bees at first, so April's counts were thrown out.",
        "For the first month people counted hundreds of hoverflies as bees. After a training morning on "
        "the flies' huge eyes and short antennae, all of April was thrown out.",
        True,
        "medium",
    ),
    (
        range(36, 44),
        "A jar of honey made the zeros pour in.",
        "A prize for the most boring count brought in the zeros.",
        "People who saw no bees did not send in the form, which made every garden look better than it "
        "was. A prize for the most boring count mended that.",
        True,
        "long",
    ),
    (
        range(56, 71),
        "The choice of plants mattered, and the size of the garden did not.",
        "Size made almost no difference. Flowering herbs beat bedding plants, and mowing less brought "
        "bumblebees.",
        "Garden size made almost no difference. Flowering herbs got about twenty visits a count, and "
        "double bedding plants fewer than two. Six lawns that were mown monthly had about three times the "
        "bumblebee visits.",
        True,
        None,
    ),
    (
        range(74, 82),
        "Plant something that flowers late in the summer.",
        "Most gardens had little in bloom in late summer, so the advice is to plant late flowers.",
        "In late summer more than half of the gardens had nearly nothing in bloom, and the few with "
        "asters or ivy were mobbed. The one thing to do is to plant something that flowers late.",
        True,
        None,
    ),
]


def show_judging(project: Project) -> None:
    _, model = (add_member(project, name, Role.ANNOTATOR).user for name in POOL)
    recording = project.recordings.get(key=RECORDING)
    _compare_baselines(recording, model)
    _rate_a_hierarchy(recording, model)


def _compare_baselines(recording: Recording, model: User) -> None:
    study = open_study(recording.project, NewQueue(kind="best_worst", overlap=2, pool=POOL), SYSTEMS, None)
    clips = {
        clip.pk: Clip(
            recording=recording.key,
            number=clip.number,
            language=recording.language,
            utterances=list(decode_utterances(clip.utterances)),
        )
        for clip in recording.clips.all()
    }
    line_up(study, write_summaries(SYSTEMS, clips, QUIET))
    for task, picks in zip(study.queue.tasks.order_by("clip__number"), PICKS, strict=True):
        assignment = _begin(model, task)
        order = [SYSTEMS[each.system] for each in material_given(assignment).summaries]
        label = {
            criterion: {"best": order.index(best), "worst": order.index(worst)}
            for criterion, (best, worst) in zip(CRITERIA, picks, strict=True)
        }
        submit(model, assignment.pk, {**label, "active_ms": ACTIVE_MS, "model_made": True})


def _rate_a_hierarchy(recording: Recording, model: User) -> None:
    levels, ratings = Levels([], [], []), []
    for item, (utterances, short, medium, long, grammar, cleared_by) in enumerate(ITEMS):
        levels.long.append(Item(long, list(utterances)))
        levels.medium.append(Item(medium, list(utterances), [item]))
        levels.short.append(Item(short, list(utterances), [item]))
        ratings.append(
            {"item": item, "grammar": grammar, "meaning": not cleared_by, "cleared_by": cleared_by}
        )
    store_hierarchy(recording, levels, "a language model, for the demo")
    queue = open_queue(recording.project, NewQueue(kind="ratings", overlap=2, pool=POOL))
    assignment = _begin(model, queue.tasks.get())
    submit(model, assignment.pk, {"ratings": ratings, "active_ms": ACTIVE_MS, "model_made": True})


def _begin(model: User, task: Task) -> Assignment:
    """No more time counts than has passed since the claim."""
    assignment = assign(model, task.queue, task.pk)
    assignment.claimed_at -= timedelta(milliseconds=ACTIVE_MS)
    assignment.save(update_fields=["claimed_at"])
    return assignment

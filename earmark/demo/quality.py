"""Gives the demo's summary queue its checks: known answers, reviews, questions and new guidelines."""

from datetime import timedelta
from typing import Any

from annotation import questions, slots
from annotation.adjudication import Adjudicating, adjudicate
from annotation.assignments import assign, submit
from annotation.gold import NewGold, make_gold
from annotation.guidelines import guidelines_of, mark_read
from annotation.models import Assignment, Label, Purpose, Queue, Status, Topic, Verdict
from annotation.queues import QueueChanges, change_queue
from annotation.reviews import Comment, Reviewing, review
from workspace.models import Project, User

BOOK, BIRDS = "pocket-sketchbook", "dawn-chorus"
ACTIVE = timedelta(seconds=190)
NEW_RULE = "- When someone reads out a viewer's question, pick the answer and not the question.\n"
EXPLANATION = (
    "The picks say what is being made, what it needs and the two steps that matter. "
    "The jokes and the greetings to viewers are left out."
)

# Model-labelled, as all of the demo's labels are.
PRACTICE = {
    "extract": [2, 4, 7, 15, 22],
    "abstract": "The host begins a pocket sketchbook, finds the grain of the paper, tears it into strips and "
    "folds them into four signatures.",
}
QUALIFICATION = {
    "extract": [30, 31, 43, 46, 48, 53],
    "abstract": "The host punches four holes from a template, sews the signatures together with kettle "
    "stitches and glues the spine.",
}
WAITING = {
    "model-d": {
        "extract": [1, 10, 14, 15, 22],
        "abstract": "A guest who has recorded one garden's birds for twelve years explains the dawn chorus: "
        "birds defend territory and seek mates, each species at its own light level.",
    },
    "model-b": {
        "extract": [1, 14, 19, 20, 23],
        "abstract": "The guest began recording birds while walking a sleepless baby. Birds may sing at dawn "
        "because it is too dark to feed and still air carries sound.",
    },
}


def show_quality(project: Project, reviewer: User) -> None:
    queue = project.queues.filter(kind="summary").earliest("id")
    _publish_new_guidelines(queue)
    _add_known_answers(queue, reviewer)
    change_queue(queue, QueueChanges(pass_score=0.4, review_share=1))
    _label(queue, "model-d", BOOK, 0, PRACTICE, Purpose.PRACTICE)
    _label(queue, "model-d", BOOK, 1, QUALIFICATION, Purpose.QUALIFICATION)
    _label(queue, "model-d", BOOK, 2, {"chitchat": True}, Purpose.GOLD)
    for name, label in WAITING.items():
        _label(queue, name, BIRDS, 0, label)
    change_queue(queue, QueueChanges(review_share=0.1, review_first=3, gold_rate=0.1))
    _review(queue, reviewer)
    _ask(queue, reviewer)


def _publish_new_guidelines(queue: Queue) -> None:
    last_rule = "- Keep an eye on the word count"
    change_queue(
        queue, QueueChanges(guidelines=str(guidelines_of(queue)).replace(last_rule, NEW_RULE + last_rule))
    )
    for name in ("model-a", "model-d"):
        mark_read(queue, User.objects.get(username=name), queue.guideline_version)


def _add_known_answers(queue: Queue, reviewer: User) -> None:
    first = _label_by(queue, "model-a", BOOK, 0)
    settled = first.content | {"extract": [2, 4, 7, 20, 22]}
    reference = adjudicate(reviewer, first.pk, Adjudicating(settled))
    make_gold(queue, NewGold(reference.pk, "practice", EXPLANATION))
    make_gold(queue, NewGold(_label_by(queue, "model-b", BOOK, 1).pk, "qualification"))
    make_gold(queue, NewGold(_label_by(queue, "model-a", BOOK, 2).pk))


def _review(queue: Queue, reviewer: User) -> None:
    edited = _label_by(queue, "model-c", BOOK, 1)
    without_aside = edited.content | {"extract": [each for each in edited.content["extract"] if each != 36]}
    remark = Comment("How much thread to cut is a detail, so I took it out.", 36)
    review(reviewer, edited.pk, Reviewing(Verdict.EDITED, [remark], without_aside))

    returned = _label_by(queue, "model-a", BOOK, 3)
    remark = Comment("How to spread the glue is a detail. Is there a step that matters more?", 97)
    review(reviewer, returned.pk, Reviewing(Verdict.SENT_BACK, [remark]))
    # A held claim would come first, and a visitor's first task should be a fresh one.
    slots.free(Assignment.objects.filter(pk=returned.assignment_id or 0), Status.LAPSED)


def _ask(queue: Queue, reviewer: User) -> None:
    def ask(name: str, recording: str, clip: int, asking: questions.Asking) -> int:
        held = queue.assignments.get(user__username=name, task=_task(queue, recording, clip))
        return questions.ask(held.user, held.pk, asking).pk

    answered = ask("model-a", BOOK, 1, questions.Asking(text="Do viewers' questions count?", utterance=38))
    questions.answer(reviewer, answered, questions.Answering("Pick the answer, if it is about the subject."))
    ask("model-b", BIRDS, 0, questions.Asking(text="Is the story of the baby on the subject?", utterance=7))
    assign(User.objects.get(username="model-d"), queue, _task(queue, BIRDS, 3))
    ask(
        "model-d",
        BIRDS,
        3,
        questions.Asking(Topic.MEDIA, "The voices sound synthetic. Is this the right file?"),
    )


def _task(queue: Queue, recording: str, clip: int) -> int:
    return queue.tasks.get(recording__key=recording, clip__number=clip).pk


def _label_by(queue: Queue, name: str, recording: str, clip: int) -> Label:
    return Label.objects.get(assignment__task=_task(queue, recording, clip), annotator=name, current=True)


def _label(
    queue: Queue, name: str, recording: str, clip: int, label: dict[str, Any], purpose: Purpose = Purpose.WORK
) -> None:
    user = User.objects.get(username=name)
    assignment = assign(user, queue, _task(queue, recording, clip), purpose)
    assignment.claimed_at -= ACTIVE
    assignment.save(update_fields=["claimed_at"])
    submit(
        user, assignment.pk, label | {"active_ms": ACTIVE // timedelta(milliseconds=1), "model_made": True}
    )

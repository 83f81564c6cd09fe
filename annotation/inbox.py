"""What reviewers and leads have told an annotator."""

from django.db.models import QuerySet

from annotation.labels import subject_of
from annotation.models import Assignment, Message, Queue
from workspace.models import Project, User


def send(
    user_id: int, queue: Queue, subject: str, text: str = "", assignment: Assignment | None = None
) -> None:
    Message.objects.create(
        project_id=queue.project_id,
        user_id=user_id,
        queue=queue,
        assignment=assignment,
        subject=subject[:200],
        text=text,
    )


def send_about(assignment: Assignment, news: str, text: str) -> None:
    task = assignment.task
    subject = subject_of(task.recording.title, task.clip.number if task.clip else None)
    send(assignment.user_id, assignment.queue, f"{news}: {subject}", text, assignment)


def messages_of(user: User, project: Project) -> QuerySet[Message]:
    return Message.objects.filter(user=user, project=project).order_by("-id")


def unread_count(user: User | int, project: Project) -> int:
    return Message.objects.filter(user=user, project=project, read=False).count()


def mark_read(user: User, project: Project, up_to: int) -> None:
    """Only up to the newest one that they have been shown, since another may have come meanwhile."""
    messages_of(user, project).filter(pk__lte=up_to, read=False).update(read=True)

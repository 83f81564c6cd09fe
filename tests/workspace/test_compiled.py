"""The short cuts past the ORM give what the ORM gives."""

import pytest
from django.db import connection, transaction
from django.db.models import F

from annotation.models import Label, Task
from tests.cast import recording
from workspace.compiled import MOST_PARAMETERS, Compiled, CompiledUpdate, insert, insert_copies, update
from workspace.models import Project


def fields(row):
    return {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}


def test_a_compiled_query_reads_times_json_booleans_and_annotations(team):
    team.ingest(recording("talk"))
    label = team.annotator.submit(team.annotator.claim(team.queue()))["id"]

    def query(pk):
        return Label.objects.filter(pk=pk).annotate(claimed_at=F("assignment__claimed_at"))

    assert fields(Compiled(query).first(label)) == fields(query(label).get())
    assert Compiled(query).first(label + 1) is None


def test_related_rows_come_with_it_and_a_missing_one_is_none(team, django_assert_num_queries):
    team.ingest(recording("talk"))
    tasks = [team.queue(kind=kind).tasks.first().pk for kind in ("summary", "paragraphs")]

    def query(pk):
        return Task.objects.filter(pk=pk).select_related("queue__project", "clip").annotate(own=F("id"))

    def related(task):
        return fields(task), fields(task.queue), fields(task.queue.project), task.clip and fields(task.clip)

    expected, compiled = [related(query(pk).get()) for pk in tasks], Compiled(query)
    with django_assert_num_queries(2):
        assert [related(compiled.first(pk)) for pk in tasks] == expected
    assert [clip is None for *_, clip in expected] == [False, True]


def test_rows_are_stored_and_changed_as_by_save(team):
    team.ingest(recording("talk"))
    saved = Label.objects.get(pk=team.annotator.submit(team.annotator.claim(team.queue()))["id"])
    copy = Label.objects.get(pk=saved.pk)
    copy.pk, copy.assignment = None, None
    insert(copy)
    copy.content, copy.score, copy.annotator = {"abstract": "50% é"}, 0.5, "not stored"
    update(copy, "content", "score")
    copy.annotator = saved.annotator
    assert fields(Label.objects.get(pk=copy.pk)) == fields(copy)
    assert fields(Label.objects.get(pk=saved.pk)) == fields(saved)
    assert Label.objects.filter(imported_basis__isnull=True).count() == 2


@pytest.mark.services
@pytest.mark.django_db(transaction=True)
def test_a_plan_outlasts_an_undone_transaction_and_is_made_again_on_a_new_connection():
    project = Project.objects.create(slug="streams", name="100%")
    named = Compiled(lambda slug: Project.objects.filter(slug=slug, name="100%"))
    with transaction.atomic():
        assert named.first("streams") == project
        transaction.set_rollback(True)
    assert (named.first("streams"), named.first("' OR ''='")) == (project, None)
    connection.close()
    assert named.first("streams") == project
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_prepared_statements")
        assert cursor.fetchone() == (1,)


def test_copies_fill_several_statements_and_an_update_counts_only_its_rows(team):
    clips = MOST_PARAMETERS // 10
    team.ingest(recording("talk", clips, per_clip=1))
    queue = team.queue()
    stored = list(queue.tasks.order_by("id").values_list("recording_id", "clip_id"))
    assert len(set(stored)) == clips
    queue.tasks.all().delete()
    insert_copies(Task(queue=queue, shared=True, overlap=1), ("recording_id", "clip_id"), stored)
    assert (
        list(queue.tasks.filter(shared=True).order_by("id").values_list("recording_id", "clip_id")) == stored
    )

    take = CompiledUpdate(lambda clip: Task.objects.filter(clip=clip, taken=0), taken=F("taken") + 1)
    assert [take(stored[5][1]), take(stored[5][1])] == [1, 0]
    assert list(queue.tasks.filter(taken=1).values_list("recording_id", "clip_id")) == [stored[5]]

"""The short cuts past the ORM give what the ORM gives."""

from django.db.models import F

from annotation.models import Label, Task
from tests.cast import recording
from workspace.database import MOST_PARAMETERS, Compiled, CompiledUpdate, insert_copies


def fields(row):
    return {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}


def test_a_compiled_query_reads_times_json_booleans_and_annotations(team):
    team.ingest(recording("talk"))
    label = team.annotator.submit(team.annotator.claim(team.queue()))["id"]

    def query(pk):
        return Label.objects.filter(pk=pk).annotate(claimed_at=F("assignment__claimed_at"))

    assert fields(Compiled(query).first(label)) == fields(query(label).get())
    assert Compiled(query).first(label + 1) is None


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

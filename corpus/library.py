"""Searching, filtering and sorting a project's recordings, the same way for the page and the API."""

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Lower
from django_filters import rest_framework as filters

from corpus.models import HAS_MEDIA, SPLIT_CHOICES, Placement, Recording, SplitPlan, Stream
from corpus.search import matching
from workspace.models import Project

SORTS = {
    "id": "added",
    "sort_title": "title",
    "group": "group",
    "duration_ms": "length",
    "utterance_count": "utterances",
}


def library(project: Project) -> QuerySet[Recording]:
    """Each recording has its `split` under the active plan or None, and says whether it is `live`."""
    active = SplitPlan.objects.filter(project=project).order_by("-id").values("id")[:1]
    placed = Placement.objects.filter(plan=Subquery(active), recording=OuterRef("pk")).values("split")
    live = Exists(Stream.objects.filter(recording=OuterRef("pk")))
    recordings = project.recordings.alias(sort_title=Lower("title"))
    return recordings.annotate(split=Subquery(placed), live=live).order_by("id")


class StableOrdering(filters.OrderingFilter):  # type: ignore[misc]
    """Ties keep one order, so that no row is on two pages."""

    def filter(self, rows: QuerySet[Recording], value: list[str] | None) -> QuerySet[Recording]:
        return rows.order_by(*map(self.get_ordering_value, filter(None, value or ())), "id")


class LibraryFilter(filters.FilterSet):  # type: ignore[misc]
    search = filters.CharFilter(
        method=lambda rows, _name, query: matching(rows, query),
        help_text='Words or "phrases" in the title, description or transcript; or part of an id or group.',
    )
    split = filters.ChoiceFilter(choices=SPLIT_CHOICES)
    has_media = filters.BooleanFilter(
        method=lambda rows, _name, wanted: rows.filter(HAS_MEDIA if wanted else ~HAS_MEDIA)
    )
    live = filters.BooleanFilter()
    labelled = filters.BooleanFilter(method="by_labels")
    sort = StableOrdering(fields=SORTS)

    class Meta:
        model = Recording
        fields = ["key", "group", "language"]

    def by_labels(self, rows: QuerySet[Recording], _name: str, wanted: bool) -> QuerySet[Recording]:
        # As `annotation.labels.ranked_labels`. A task with a lineup asks for a judgement, not a label.
        labelled = Recording.objects.filter(
            labels__purpose="work",
            labels__current=True,
            labels__status="accepted",
            labels__assignment__task__lineup=None,
        ).values("id")
        return rows.filter(pk__in=labelled) if wanted else rows.exclude(pk__in=labelled)

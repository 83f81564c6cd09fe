"""The list of recordings, with search."""

from django.db.models import Count
from django.http import HttpResponse

from annotation.ingest.uploads import waiting_uploads
from annotation.labels import ranked_labels_on
from corpus.library import LibraryFilter, library
from corpus.media import playable
from corpus.search import hits_in, needles
from corpus.text.language import language
from corpus.transcript import SPLITS
from frontend.highlight import highlighted
from frontend.views.page import ROWS_A_PAGE, InProject, paged, project_page, show
from workspace.access import Ability
from workspace.errors import Refused
from workspace.shapes import plain

RESULTS_A_PAGE = 10
HITS_A_RESULT = 3
UPLOADS_SHOWN = 3
COLUMNS = ("title", "group", "length", "utterances")


@project_page(Ability.READ)
def recordings(request: InProject) -> HttpResponse:
    project, search = request.membership.project, request.GET.get("search", "").strip()
    chosen = LibraryFilter(request.GET, library(project))
    if not chosen.is_valid():
        raise Refused(f"The address has a wrong value for {next(iter(chosen.errors))}.")
    page = paged(request, chosen.qs, RESULTS_A_PAGE if search else ROWS_A_PAGE)
    labels = ranked_labels_on([recording.pk for recording in page]).order_by()
    label_counts = dict(labels.values_list("recording").annotate(Count("id")))
    rows = []
    for recording in page:
        hits, spoken = hits_in(recording, search, HITS_A_RESULT), language(recording.language)
        marked = [(hit, highlighted(hit.text, needles(search, spoken), spoken)) for hit in hits.best]
        rows.append((recording, label_counts.get(recording.pk, 0), marked, hits.count - len(marked)))
    sort = request.GET.get("sort", "")
    return show(
        request,
        "recordings",
        "recordings",
        page=page,
        rows=rows,
        search=search,
        splits=SPLITS,
        uploads=waiting_uploads(project)[:UPLOADS_SHOWN],
        any_recordings=project.recordings.exists(),
        sorts={column: f"-{column}" if sort == column else column for column in COLUMNS},
        media={recording.pk: plain(playable(recording)) for recording in page},
    )

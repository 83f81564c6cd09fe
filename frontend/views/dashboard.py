"""The lead's dashboard, and the evidence for each of its flags."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from annotation.dashboard.evidence import exhibits
from annotation.dashboard.flags import Flag
from annotation.dashboard.report import DashboardQuery, FlagQuery, dashboard_of, flag_named, scope_of
from annotation.kinds.registry import KINDS
from frontend.charts import day_chart, trend_chart
from frontend.views.page import InProject, project_page, query, show
from workspace.access import Ability

EXHIBITS_A_PAGE = 20


@project_page(Ability.MANAGE)
def dashboard(request: InProject) -> HttpResponse:
    project, asked = request.membership.project, query(request, DashboardQuery)
    scope, queues = scope_of(project, asked), list(project.queues.all())
    board = dashboard_of(scope, asked.width)
    flagged: dict[str, list[Flag]] = {}
    for flag in board.flags:
        flagged.setdefault(flag.person, []).append(flag)
    agreement = board.agreement
    return show(
        request,
        "dashboard",
        "dashboard",
        board=board,
        flagged=flagged,
        agreement=agreement,
        kind=KINDS[scope.kind],
        kinds=[KINDS[name] for name in dict.fromkeys(queue.kind for queue in queues)],
        queue=scope.queue,
        queues=[queue for queue in queues if queue.kind == scope.kind],
        queue_names={queue.pk: queue.name for queue in queues},
        day_chart=day_chart("Labels", [(each.day, each.labels) for each in board.days]),
        trend_chart=agreement
        and trend_chart(agreement.measure, [(each.first_day, each.figure) for each in agreement.periods]),
    )


@project_page(Ability.MANAGE)
def evidence(request: InProject) -> HttpResponse:
    asked = query(request, FlagQuery)
    scope = scope_of(request.membership.project, asked)
    flag = flag_named(scope, asked)
    page = Paginator(flag.evidence if flag else [], EXHIBITS_A_PAGE).get_page(request.GET.get("page"))
    found = exhibits(scope, list(page))
    return show(
        request, "evidence", "dashboard", flag=flag, kind=KINDS[scope.kind], page=page, exhibits=found
    )

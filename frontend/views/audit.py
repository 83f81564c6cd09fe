from django.http import HttpResponse

from frontend.views.page import InProject, paged, project_page, query, show
from workspace.access import Ability
from workspace.audit.log import AuditFilters, entries
from workspace.models import AuditKind, Channel


@project_page(Ability.MANAGE)
def audit_log(request: InProject) -> HttpResponse:
    project, filters = request.membership.project, query(request, AuditFilters)
    people = project.audit_log.exclude(person="").order_by("person").values_list("person", flat=True)
    return show(
        request,
        "audit_log",
        "audit-log",
        page=paged(request, entries(project, filters)),
        filters=filters,
        filtered=filters != AuditFilters(),
        people=people.distinct(),
        kinds=AuditKind.choices,
        channels=Channel.choices,
    )

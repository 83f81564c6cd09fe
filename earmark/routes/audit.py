from django.urls import path

from frontend.views.audit import audit_log
from workspace.api import audit

api = [
    path("projects/<str:slug>/audit-log/", audit.AuditLog.as_view()),
    path("projects/<str:slug>/export/audit-log/", audit.AuditCsv.as_view()),
]

pages = [path("projects/<str:slug>/audit-log/", audit_log, name="audit-log")]

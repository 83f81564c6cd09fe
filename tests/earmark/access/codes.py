from tests.earmark.access import RESEARCH
from workspace.models import Job

API = {
    "GET runs/{run}/codes/": RESEARCH,
    "GET runs/{run}/codes/clips/{explored}/": RESEARCH,
    "GET runs/{run}/sweeps/": RESEARCH,
    "POST runs/{run}/sweeps/": RESEARCH,
    "GET sweeps/{sweep}/": RESEARCH,
}

PAGES = {
    "projects/{slug}/runs/{run}/codes/": RESEARCH,
    "projects/{slug}/runs/{run}/sweeps/": RESEARCH,
}


def ids(team, known):
    arguments = {"run": known["run"], "asked": {}}
    sweep = Job.objects.create(project=team.project, name="sweep", status="cancelled", arguments=arguments)
    return {"explored": 1, "sweep": sweep.pk}

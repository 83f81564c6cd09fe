from models_bench.models import RetrainingRule
from tests.earmark.access import RESEARCH

API = {
    "GET projects/{slug}/retraining/": RESEARCH,
    "POST projects/{slug}/retraining/": RESEARCH,
    "GET retraining/{retraining}/rounds/": RESEARCH,
    "POST retraining/{retraining}/rounds/": RESEARCH,
    "GET runs/{run}/learning-curve/": RESEARCH,
    "POST runs/{run}/learning-curve/": RESEARCH,
}

PAGES = {"projects/{slug}/retraining/": RESEARCH}


def ids(team, known):
    board = {"task": "summaries", "table": "summaries", "current_id": known["run"]}
    rule = RetrainingRule.objects.create(
        project=team.project, model="ranker", preset="default", seed=0, settings={}, **board
    )
    run = rule.current
    rule.rounds.create(
        reason="On request", labels=1, release=run.release, run=run, job=run.job, outcome="failed"
    )
    return {"retraining": rule.pk}

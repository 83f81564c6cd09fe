from annotation.judging.studies import line_up, open_study
from annotation.queues import NewQueue
from corpus.recordings import utterances_of
from tests.annotation.judging.steps import picks, ratings, summarize
from tests.earmark.access import LEAD, READ, RESEARCH

API = {
    "POST projects/{slug}/studies/": LEAD,
    "GET queues/{study}/results/": READ,
    "GET queues/{study}/results/csv/": READ,
    "GET queues/{study}/judgements/csv/": RESEARCH,
}

PAGES = {"projects/{slug}/queues/{study}/results/": READ}


def ids(team, known):
    recording = team.project.recordings.get(pk=known["recording"])
    texts = [each.text for each in utterances_of(recording)[:4]]
    early, _ = team.add("early-judge"), team.add("judge")
    pool = ["early-judge", "judge"]
    study = open_study(team.project, NewQueue(kind="best_worst", pool=pool), texts, None)
    line_up(study, {known["clip"]: texts})
    summarize(recording, texts[:1])
    rating = team.queue("ratings", pool=pool)
    for queue, label in ((study.queue, picks()), (rating, ratings((True, "long")))):
        early.submit(early.claim(queue), label)
    return {"study": study.queue_id, "ratings": rating.pk}

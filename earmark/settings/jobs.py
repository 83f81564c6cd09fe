"""The jobs, and how workers run them."""

# A job's name, its function and its lane. Naming them here lets a lower folder start higher work.
JOBS = {
    "ingest": ("annotation.ingest.uploads.ingest_job", "data"),
    "preview": ("annotation.ingest.uploads.preview_job", "data"),
    "erase": ("annotation.erasure.erase_job", "data"),
    "measure": ("corpus.descriptions.measure_job", "data"),
    "recut": ("annotation.project_settings.recut_job", "data"),
    "release": ("annotation.releases.stored.release_job", "data"),
    "verify": ("annotation.releases.checks.verify_job", "data"),
    "compare": ("annotation.releases.checks.compare_job", "data"),
    "transcribe": ("models_bench.transcribing.transcribe_job", "speech"),
    "recognise": ("models_bench.transcribing.recognise_job", "speech"),
    "score": ("models_bench.leaderboard.score_job", "scoring"),
    "previews": ("models_bench.previews.job.previews_job", "previews"),
    "suggest": ("models_bench.suggestions.job.suggest_job", "previews"),
    "cascade": ("models_bench.cascade.jobs.cascade_job", "training"),
    "hierarchy": ("models_bench.hierarchy_job.hierarchy_job", "speech"),
    "judge": ("models_bench.retraining.judging.judge_job", "scoring"),
    "curve": ("models_bench.retraining.judging.curve_job", "training"),
    "tidy": ("models_bench.retraining.tidying.tidy_job", "data"),
    "study": ("models_bench.judging.job.study_job", "scoring"),
    "train": ("models_bench.runs.train_job", "training"),
    "sweep": ("models_bench.codes.sweeps.sweep_job", "training"),
}
# Every worker calls these every few seconds, to start the jobs that have come due.
JOB_STARTERS = ["models_bench.retraining.rounds.tend"]
SECONDS_BETWEEN_RETRAINING_CHECKS = 30
# These finish a change that is made already, so they cannot be cancelled, and can be tried again.
JOBS_THAT_MUST_FINISH = {"erase", "tidy"}
# How many jobs of a lane a worker runs at once, and how far they yield the processor to the web.
JOB_LANES = {"data": (2, 0), "previews": (3, 5), "scoring": (1, 10), "speech": (1, 10), "training": (1, 15)}
JOB_HEARTBEAT_SECONDS = 1.0
JOB_STALE_SECONDS = 15.0

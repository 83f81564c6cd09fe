"""The worker: a Celery process whose threads each supervise one job."""

import threading

from celery import signals
from django.conf import settings

from earmark.celery import app
from workspace.jobs.lifecycle import WAKE_TASK
from workspace.jobs.supervisor import Supervisor


def run_worker() -> None:
    supervisor = Supervisor(preload=["earmark.preload"])
    supervisor.warm_up()

    @app.task(name=WAKE_TASK)
    def work(lane: str) -> None:
        supervisor.work(lane)

    def stop_jobs(**_: object) -> None:
        supervisor.stopping.set()

    signals.worker_shutting_down.connect(stop_jobs)
    threading.Thread(target=supervisor.sweep, daemon=True).start()
    # One thread more than the lanes hold, to answer the messages for a full lane.
    threads = sum(width for width, _ in settings.JOB_LANES.values()) + 1
    app.Worker(
        pool="threads",
        concurrency=threads,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()

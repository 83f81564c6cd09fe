"""The worker: a Celery process whose threads each supervise one job."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Collection

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings

from earmark.celery import app
from earmark.housekeeping import keep_house
from workspace.jobs.lifecycle import WAKE_TASK, queue_of
from workspace.jobs.supervisor import Supervisor


def run_worker(lanes: Collection[str], server_pid: int | None = None) -> None:
    if server_pid:
        threading.Thread(target=_stop_with_server, args=[server_pid], daemon=True).start()
    # Celery warns root about pickled messages, and only JSON is accepted here.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    supervisor = Supervisor(lanes, preload=["earmark.preload"])
    supervisor.warm_up()

    @app.task(name=WAKE_TASK)
    def work(lane: str) -> None:
        supervisor.work(lane)

    def stop_jobs(**_: object) -> None:
        supervisor.stopping.set()

    def keep_logging(**_: object) -> None:
        """Celery sets up its own, unless something listens to this."""

    signals.setup_logging.connect(keep_logging)
    signals.worker_shutting_down.connect(stop_jobs)
    threading.Thread(target=supervisor.sweep, daemon=True).start()
    threading.Thread(target=keep_house, args=[supervisor.stopping], daemon=True).start()
    # One thread more than the lanes hold, to answer the messages for a full lane.
    threads = sum(settings.JOB_LANES[lane][0] for lane in lanes) + 1
    app.Worker(
        pool="threads",
        concurrency=threads,
        queues=list(map(queue_of, lanes)),
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _stop_with_server(server_pid: int) -> None:
    while os.getppid() == server_pid:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)

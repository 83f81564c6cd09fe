"""Spreads training over the devices of one machine, with a process for each. `TRAINING_DEVICES` counts them.

Every process runs the model's whole training function, on its own share of each batch. `take_steps` averages
their gradients, so they all hold the same weights. Only the first one's folder is kept.
"""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from models_bench.run_folder import RunPlan, RunRecord
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

MOST_DEVICES = 16

Training = Callable[[RunPlan, Path, Path, Progress], RunRecord]


class Place(NamedTuple):
    """This process's, among those that train together."""

    number: int = 0
    among: int = 1


_place = Place()


def place() -> Place:
    return _place


def own_share(batch: list[int]) -> list[int]:
    """A batch that is too small to go round is given whole to everyone."""
    return batch[_place.number :: _place.among] if len(batch) >= _place.among else batch


def train_on_devices(
    training: Training, plan: RunPlan, release: Path, folder: Path, progress: Progress
) -> RunRecord:
    count = _device_count()
    if count == 1:
        return training(plan, release, folder, progress)
    progress.log(f"Training on {count} devices.")
    with tempfile.TemporaryDirectory(prefix="earmark-devices-") as name:
        scratch, others = Path(name), []
        try:
            for number in range(1, count):
                # With the same files, each resumes from the same point.
                copy = shutil.copytree(folder, scratch / str(number))
                arguments = (Place(number, count), training, plan, release, copy)
                others.append(multiprocessing.get_context("spawn").Process(target=_help, args=arguments))
                others[-1].start()
            with _together(Place(0, count), scratch):
                record = training(plan, release, folder, progress)
        finally:
            for other in others:
                other.kill()
                other.join()
    record.device = f"{count} × {record.device}"
    return record


def _device_count() -> int:
    text = os.environ.get("TRAINING_DEVICES") or "1"
    if not text.isdecimal() or not 1 <= int(text) <= MOST_DEVICES:
        raise Refused(f"TRAINING_DEVICES must be a whole number from 1 to {MOST_DEVICES}.")
    if int(text) > 1:
        import torch

        if 0 < (present := torch.cuda.device_count()) < int(text):
            raise Refused(f"TRAINING_DEVICES is {text}, but the number of GPUs here is {present}.")
    return int(text)


def _help(own: Place, training: Training, plan: RunPlan, release: Path, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_first, args=[folder.parent], daemon=True).start()
    with _together(own, folder.parent):
        try:
            training(plan, release, folder, QUIET)
        except Refused:
            # The first process meets the same refusal, and reports it.
            sys.exit(1)


def _exit_with_first(scratch: Path) -> None:
    first = multiprocessing.parent_process()
    assert first is not None
    first.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


@contextmanager
def _together(own: Place, scratch: Path) -> Iterator[None]:
    global _place
    import torch
    from accelerate import PartialState

    on_gpus, loopback = torch.cuda.is_available(), "lo0" if sys.platform == "darwin" else "lo"
    before = dict(os.environ)
    os.environ.update(
        dict.fromkeys(("RANK", "LOCAL_RANK"), str(own.number))
        | dict.fromkeys(("WORLD_SIZE", "LOCAL_WORLD_SIZE"), str(own.among))
        | dict.fromkeys(("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"), loopback)
        | {"MASTER_ADDR": "127.0.0.1"}
    )
    # They meet at a file, since PyTorch's usual meeting point would listen on every network.
    torch.distributed.init_process_group(
        "nccl" if on_gpus else "gloo", (scratch / "meeting").as_uri(), world_size=own.among, rank=own.number
    )
    state, _place = PartialState(cpu=not on_gpus), own
    try:
        yield
    finally:
        _place = Place()
        state.destroy_process_group()
        PartialState._reset_state()
        os.environ.clear()
        os.environ.update(before)

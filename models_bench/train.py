"""Trains a model into a run folder. Safe to call twice: it resumes, or returns the finished run."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from annotation.releases.format import read_manifest, release_hash
from models_bench import run_folder
from models_bench.devices import train_on_devices
from models_bench.registry import level_of, require_installed, resolve_settings, trainable
from models_bench.run_folder import Level, RunPlan, RunRecord, read_plan, read_run, write_json
from workspace.errors import Conflict, Refused
from workspace.progress import QUIET, Progress

MOST_SEED = 2**32 - 1


def train(
    model: str,
    release: Path,
    out: Path,
    *,
    level: Level | None = None,
    preset: str = "default",
    seed: int = 0,
    settings: dict[str, Any] | None = None,
    progress: Progress = QUIET,
) -> RunRecord:
    resolved = resolve_settings(model, preset, settings or {})
    require_installed(model)
    read_manifest(release)
    if not 0 <= seed <= MOST_SEED:
        raise Refused(f"The seed must be between 0 and {MOST_SEED}.", field="seed")
    plan = RunPlan(
        format_version=run_folder.FORMAT_VERSION,
        model=model,
        level=level_of(model, level),
        preset=preset,
        seed=seed,
        settings=msgspec.to_builtins(resolved),
        release_hash=release_hash(release),
    )
    _refuse_foreign_files(out)
    out.mkdir(parents=True, exist_ok=True)
    with _locked(out, progress):
        _refuse_other_run(out, plan)
        if (out / run_folder.RECORD).exists():
            progress.log(f"The run in {out} has already finished.")
        else:
            write_json(out, run_folder.PLAN, plan)
            train_model = resolve_name(f"{trainable(model).package}.training:train")
            write_json(out, run_folder.RECORD, train_on_devices(train_model, plan, release, out, progress))
        shutil.rmtree(out / run_folder.UNFINISHED, ignore_errors=True)
    return read_run(out)


def _refuse_foreign_files(out: Path) -> None:
    if not out.exists() or (out / run_folder.RECORD).exists():
        return
    if not out.is_dir():
        raise Refused(f"{out} is a file; name a new or empty folder for the run.")
    names = {path.name for path in out.iterdir() if not path.name.startswith(".")}
    # Training makes its lock first, so without a lock or a plan even a familiar name is someone else's.
    started = names & {run_folder.LOCK, run_folder.PLAN}
    if foreign := names - run_folder.FILES if started else names:
        raise Refused(f"{out} holds other files, such as {min(foreign)}; name a new or empty folder.")


def _refuse_other_run(out: Path, plan: RunPlan) -> None:
    finished = (out / run_folder.RECORD).exists()
    # A start that failed before it saved anything, on a download say, holds nothing to lose.
    has_work = finished or any(out.glob("**/*.safetensors"))
    held = read_run(out) if finished else read_plan(out)
    if held is None or not has_work:
        return
    for field in RunPlan.__struct_fields__:
        if getattr(held, field) != getattr(plan, field):
            differing = field.removesuffix("_hash")
            raise Conflict(f"{out} holds a run that differs in its {differing}; name a new or empty folder.")


@contextmanager
def _locked(out: Path, progress: Progress) -> Iterator[None]:
    """Waits for its turn, since the holder may be this same run, started by a worker that was killed."""
    lock = FileLock(out / run_folder.LOCK)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress.advance("Waiting for another process that trains into this folder", 0, 1)
    try:
        yield
    finally:
        lock.release()

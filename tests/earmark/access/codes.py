import msgspec
import numpy as np

from corpus.models import Recording
from corpus.recordings import utterances_of
from models_bench.models import Run
from models_bench.run_folder import FORMAT_VERSION, RECORD, RunRecord, SeenRecording
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.codebook import CODEBOOK, Codebook, explore_clip
from tests.earmark.access import RESEARCH
from workspace.models import Job

API = {
    "GET runs/{coded}/codes/": RESEARCH,
    "GET runs/{coded}/codes/clips/{explored}/": RESEARCH,
    "GET runs/{coded}/sweeps/": RESEARCH,
    "POST runs/{coded}/sweeps/": RESEARCH,
    "GET sweeps/{sweep}/": RESEARCH,
}

PAGES = {
    "projects/{slug}/runs/{coded}/codes/": RESEARCH,
    "projects/{slug}/runs/{coded}/sweeps/": RESEARCH,
}

CODES = 8


def ids(team, known):
    """A finished run and a sweep of it, written without training."""
    job = Job.objects.create(project=team.project, name="train", title="Train", status="succeeded")
    run = Run.objects.create(
        project=team.project,
        release_id=known["release"],
        model="vqvae",
        preset="default",
        seed=0,
        settings={},
        job=job,
    )
    talk = Recording.objects.get(pk=known["recording"])
    clip = Clip(
        recording=talk.key, number=0, language="en", utterances=list(utterances_of(talk)), extract=[0]
    )
    counts = np.random.default_rng(0).integers(0, 9, (len(clip.candidates), CODES))
    codebook = Codebook(
        counts.sum(axis=0).tolist(), CODES, [explore_clip(clip, talk.fingerprint, counts, CODES)]
    )
    run.files.write(CODEBOOK, msgspec.json.encode(codebook))
    run.files.write(RECORD, msgspec.json.encode(record(SeenRecording(talk.key, talk.fingerprint))))
    trial = {"codes": CODES, "filters": 16, "live_codes": CODES, "collapsed": False}
    f1 = {"value": 0.25, "low": 0.2, "high": 0.3, "reason": None}
    sweep = Job.objects.create(
        project=team.project,
        name="sweep",
        title="Sweep",
        status="succeeded",
        arguments={"run": run.pk, "asked": {}},
        result={"trials": [trial | {"prominent": prominent, "f1": f1} for prominent in (4, 8)]},
    )
    return {"coded": run.pk, "explored": 1, "sweep": sweep.pk}


def record(tuned_on):
    return RunRecord(
        format_version=FORMAT_VERSION,
        model="vqvae",
        preset="default",
        seed=0,
        settings={"codes": CODES, "filters": 16},
        release_hash="",
        clip_seconds=300,
        packages={},
        base_model=None,
        base_model_revision=None,
        device="CPU",
        steps=0,
        seconds=1,
        trained_on=[],
        tuned_on=[tuned_on],
        findings={"prominent_codes": CODES},
        notes=[],
    )

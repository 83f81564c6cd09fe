"""A short trial on a real server, and then damage of each kind, which its checks must find."""

import sqlite3
from contextlib import closing

from benchmarks.faults.injections import FAULTS
from benchmarks.faults.site import running_site
from benchmarks.faults.trial import ANNOTATORS, audit, run_trial
from benchmarks.services import free_ports

DAMAGE = """
    DELETE FROM annotation_label WHERE id = 1;
    UPDATE annotation_label SET id = 9999 WHERE id = 2;
    UPDATE annotation_label SET (recording_id, clip_id) = (
        SELECT recording_id, clip_id FROM annotation_label WHERE id = 3
    );
    UPDATE workspace_job SET status = 'failed', error = 'For no reason.' WHERE id = 1;
    UPDATE corpus_recording SET key = 'renamed' WHERE key = 'first-0';
"""
FINDINGS = [
    "Label 1 was acknowledged, and is lost",
    "Label 9999 is stored, and was never acknowledged",
    "has labels by",
    "The queue counts",
    "Job 1 (ingest) is failed. For no reason.",
    "stored 1 of its file's 2 recordings",
    "Release 1 differs from its manifest",
    "A part of a release was left in releases/.7-part",
]


def test_the_checks_pass_after_a_fault_and_find_every_kind_of_damage(tmp_path):
    with running_site(tmp_path, free_ports(3), ANNOTATORS, services=False) as site:
        load = run_trial(site, FAULTS["web"], times=2, seed=0)
        assert load.ledger.problems == []

        # So short a trial may end before it has uploaded anything of its own.
        load.ledger.uploads[1] = {"first-0", "first-1"}
        with closing(sqlite3.connect(site.home / "earmark.sqlite3")) as database:
            database.executescript(DAMAGE)
        table = site.home / "releases/1/recordings/train.jsonl"
        table.write_bytes(table.read_bytes()[:100])
        (site.home / "releases/.7-part").mkdir()
        found = "\n".join(audit(site, load, None))

    assert [finding for finding in FINDINGS if finding not in found] == []

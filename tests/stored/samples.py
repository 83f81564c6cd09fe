"""Where the samples are, and what is asked of them both when they are written and ever after."""

import hashlib
import json
from pathlib import Path

SAMPLES = Path(__file__).parent


def migration_digests():
    repository = SAMPLES.parents[1]
    return {
        path.relative_to(repository).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        for path in sorted(repository.glob("*/migrations/0*.py"))
    }


def scores(home, release):
    return home.report("score", "longest", release)


def predictions(home):
    """Of the run in the home's folder."""
    talk = home.folder / "talk.jsonl"
    texts = [
        "Hello.",
        "The bees leave at dawn.",
        "Count 12 frames!",
        "So, um, yes.",
        "Why is the queen marked?",
    ]
    utterances = [{"text": f"{first} {second}"} for first in texts for second in texts]
    talk.write_text(json.dumps({"id": "talk", "utterances": utterances}))
    return [
        json.loads(line)["extract"] for line in home.run("predict", home.folder / "run", talk).splitlines()
    ]

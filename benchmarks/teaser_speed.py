"""Times a teaser run's drafting beside `generate`, on the same inputs and settings, and scores both."""

import argparse
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.keyphrase_speed import timed
from corpus.text.language import language
from corpus.text.rouge import rouge
from models_bench.run_folder import read_run
from models_bench.teaser.talks import described_talks
from models_bench.teaser.writer import TeaserWriter
from workspace.progress import QUIET
from workspace.text_table import table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("release", type=Path)
    parser.add_argument("--talks", type=int, default=16, help="of the validation split (%(default)s)")
    options = parser.parse_args()
    described = list(islice(described_talks(options.release, "validation"), options.talks))
    rows = []
    for name, plain in (("Earmark", False), ("generate", True)):
        writer = TeaserWriter(read_run(options.run), options.run, plain=plain)
        with timed() as took:
            teasers = writer([talk for talk, _ in described], QUIET)
        scores = [
            rouge(description, teaser, language(talk.language), stemmed=False).rouge1
            for (talk, description), teaser in zip(described, teasers, strict=True)
        ]
        rows.append((name, f"{took.cpu / len(described):.2f}", f"{100 * fmean(scores):.1f}"))
    print(table(("Drafts by", "CPU seconds a talk", "ROUGE-1"), rows))


if __name__ == "__main__":
    main()

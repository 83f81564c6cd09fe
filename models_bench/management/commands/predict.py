import argparse
from pathlib import Path

import msgspec
from django.core.management.base import CommandParser

from corpus.recognition import DEFAULT_RECOGNISER
from models_bench.predict import predict
from models_bench.run_folder import LEVELS
from models_bench.setting_options import add_setting_options, settings_from
from models_bench.summarize.clips import EXTRACT_LENGTH
from workspace.command import EarmarkCommand


class Command(EarmarkCommand):
    help = (
        "Print a transcript's extracts, keyphrases, segments, teaser or hierarchical summary, as JSON lines."
    )
    example = "earmark predict runs/first talk.vtt > predictions.jsonl"
    needs_database = False
    reports = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="a baseline's name, `hierarchy` or a run's folder")
        parser.add_argument(
            "file", metavar="FILE", type=Path, help="a transcript, a bundle, or audio or video"
        )
        parser.add_argument(
            "--level", choices=LEVELS, help="of keyphrases or boundaries (the run's, or paragraphs)"
        )
        parser.add_argument(
            "--segmenter", metavar="RUN", help="cuts a transcript that has no segments (evenly, without one)"
        )
        parser.add_argument(
            "--utterances", metavar="N", type=int, default=EXTRACT_LENGTH, help="picks a clip (%(default)s)"
        )
        parser.add_argument(
            "--clip-seconds", metavar="N", type=int, help="a clip's length (the run's, or 300)"
        )
        parser.add_argument(
            "--transcript-alone", action="store_true", help="write teasers without the titles and groups"
        )
        add_setting_options(parser, "for `hierarchy`: `default`, or the `paper`'s")
        parser.add_argument("--language", help="for a file that states none (en; in media it is detected)")
        parser.add_argument(
            "--recogniser", metavar="MODEL", help=f"hears media, as in `transcribe` ({DEFAULT_RECOGNISER})"
        )

    def run(self, options: argparse.Namespace) -> None:
        for prediction in predict(
            options.model,
            options.file,
            language=options.language,
            recogniser=options.recogniser,
            level=options.level,
            segmenter=options.segmenter,
            utterances=options.utterances,
            clip_seconds=options.clip_seconds,
            transcript_alone=options.transcript_alone,
            preset=options.preset,
            settings=settings_from(options),
            progress=self.progress,
        ):
            self.stdout.write(msgspec.json.encode(prediction).decode())

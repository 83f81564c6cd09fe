import argparse
from pathlib import Path

from annotation.releases.format import release_hash, row_counts
from annotation.releases.left_out import left_out_in_words
from annotation.releases.stored import release_to_folder
from annotation.releases.write import ReleaseOptions
from corpus.filter_options import add_filter_options, filters_from
from corpus.transcript import SPLITS
from workspace.command import EarmarkCommand
from workspace.projects import project_named
from workspace.text_table import table


class Command(EarmarkCommand):
    help = "Write the project's labelled splits to a folder."
    example = "earmark release streams --out streams-v1 --preset streamhover"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
        parser.add_argument("--media", action="store_true", help="copy the audio and video in")
        parser.add_argument(
            "--keep-chitchat", action="store_true", help="keep chit-chat clips in `summaries`"
        )
        parser.add_argument(
            "--replace-speakers", action="store_true", help="number the speakers; names in the text stay"
        )
        add_filter_options(parser)

    def run(self, options: argparse.Namespace) -> None:
        project, out = project_named(options.project), options.out.resolve()
        chosen = ReleaseOptions(
            filters=filters_from(options),
            keep_chitchat=options.keep_chitchat,
            media=options.media,
            replace_speakers=options.replace_speakers,
        )
        manifest = release_to_folder(project, chosen, out, self.progress)
        rows = row_counts(manifest)
        lines = [
            table(
                ["Rows", *SPLITS],
                [(name, *(f"{n:,}" for n in counts.values())) for name, counts in rows.items()],
            ),
            *(f"Left out {amount}. {why}." for why, amount in left_out_in_words(manifest).items()),
            f"Wrote {options.out}",
        ]
        result = {"out": str(out), "hash": release_hash(out), "rows": rows, "left_out": manifest.left_out}
        self.report(result, "\n".join(lines))

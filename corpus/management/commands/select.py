import argparse

from corpus.descriptions import measures_of
from corpus.filter_options import add_filter_options, filters_from
from corpus.histograms import histograms
from corpus.selection import select, suggest_keywords
from workspace.command import EarmarkCommand
from workspace.projects import project_named
from workspace.text_table import table


class Command(EarmarkCommand):
    help = "Show how many clips, recordings and hours each filter leaves."
    example = "earmark select streams --keywords painting,drawing --min-words 333"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project")
        add_filter_options(parser)

    def run(self, options: argparse.Namespace) -> None:
        project = project_named(options.project)
        filters = filters_from(options)
        measures = measures_of(project, self.progress) if filters.for_teasers else {}
        selection = select(project, filters, measures)
        suggested = [keyword.word for keyword in suggest_keywords(project)]
        left = selection.funnel[-1]
        rows = [
            (
                step.description,
                f"{step.clips:,}",
                f"{step.recordings:,}",
                f"{step.hours:,.1f}",
                f"{step.removed_clips:,}",
            )
            for step in selection.funnel
        ]
        self.report(
            {
                "clips": left.clips,
                "recordings": left.recordings,
                "hours": left.hours,
                "filters": selection.filters,
                "funnel": selection.funnel,
                "histograms": histograms(measures, selection.recording_ids),
                "suggested_keywords": suggested,
            },
            table(["Filter", "Clips", "Recordings", "Hours", "Clips removed"], rows)
            + f"\n\nCommonest title words: {', '.join(suggested) or 'none'}",
        )

import argparse

from annotation.agreement.report import agreement_report
from annotation.kinds.registry import DATASET_KINDS
from workspace.command import EarmarkCommand
from workspace.errors import NotFound
from workspace.projects import project_named


class Command(EarmarkCommand):
    help = "Measure how far the annotators agree."
    example = "earmark agreement streams --task summary --json"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--task", dest="kind", default="summary", choices=list(DATASET_KINDS))
        parser.add_argument("--queue", type=int, metavar="ID", help="only this queue's labels")

    def run(self, options: argparse.Namespace) -> None:
        project = project_named(options.project)
        queue = project.queues.filter(pk=options.queue, kind=options.kind).first()
        if options.queue is not None and queue is None:
            raise NotFound(f"{project.name} has no {options.kind} queue with the id {options.queue}.")
        report = agreement_report(project, options.kind, queue)
        self.report(report, DATASET_KINDS[options.kind].describe_agreement(report))

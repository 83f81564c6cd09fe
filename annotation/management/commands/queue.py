import argparse

from annotation.kinds.registry import KINDS
from annotation.pools import pool_of
from annotation.progress import progress_of
from annotation.queues import NewQueue, open_queue
from corpus.filter_options import add_filter_options, comma_separated, filters_from
from workspace.command import EarmarkCommand
from workspace.errors import Refused
from workspace.projects import project_named
from workspace.shapes import parse, plain
from workspace.wording import counted


class Command(EarmarkCommand):
    help = "Open a queue of tasks for the project's annotators."
    example = "earmark queue streams --task summary --overlap 3 --sample 0.1 --preset streamhover"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--task", dest="kind", required=True, choices=list(KINDS))
        parser.add_argument("--name")
        parser.add_argument(
            "--overlap",
            type=int,
            metavar="N",
            help="labels for each task (default: 1 for a summary and 3 for ratings; "
            "for paragraphs and chapters, a 5%% sample goes to everyone)",
        )
        parser.add_argument("--sample", type=float, metavar="SHARE", help="overlap only this share, 0 to 1")
        parser.add_argument("--seed", type=int, help="of the sample")
        parser.add_argument("--pool", type=comma_separated, metavar="A,B", help="only these members")
        parser.add_argument("--lease-minutes", type=int, metavar="N", help="how long an idle claim lasts")
        parser.add_argument(
            "--review-share", type=float, metavar="SHARE", help="of labels that wait for review, 0 to 1"
        )
        parser.add_argument(
            "--review-first", type=int, metavar="N", help="review each person's first N labels"
        )
        parser.add_argument(
            "--same-people",
            dest="apart",
            action="store_const",
            const=False,
            help="let those who label paragraphs label chapters too",
        )
        add_filter_options(parser)

    def run(self, options: argparse.Namespace) -> None:
        project = project_named(options.project)
        if options.sample and not options.overlap and KINDS[options.kind].overlap == 1:
            raise Refused("--sample needs --overlap, the number of labels for each task of the sample.")
        given = {name: value for name, value in vars(options).items() if name in NewQueue.__struct_fields__}
        given = {name: value for name, value in given.items() if value is not None}
        queue = open_queue(project, parse(given | {"filters": plain(filters_from(options))}, NewQueue))
        progress = progress_of([queue])[queue.pk]
        tasks, people = counted(progress.tasks, "task"), counted(pool_of(queue).count(), "annotator")
        self.report(
            {
                "id": queue.pk,
                "name": queue.name,
                "tasks": progress.tasks,
                "wanted_labels": progress.wanted_labels,
            },
            f"Opened queue {queue.pk}, {queue.name}, with {tasks} for {people}.",
        )

"""Adds a lead and annotators, and prints their sign-in links. Invitations would hash passwords."""

import sys

import django

PROJECT = "streams"


def enrol(annotators: int, address: str) -> None:
    from django.db import transaction

    from workspace.credentials import sign_in_link
    from workspace.home import prepare_database
    from workspace.models import Project, Role
    from workspace.people import add_member

    prepare_database()
    roles = {"lead": Role.LEAD} | {f"annotator-{n}": Role.ANNOTATOR for n in range(annotators)}
    with transaction.atomic():
        project = Project.objects.create(slug=PROJECT, name=PROJECT)
        for name, role in roles.items():
            print(sign_in_link(add_member(project, name, role).user, address))


if __name__ == "__main__":
    django.setup()
    enrol(int(sys.argv[1]), sys.argv[2])

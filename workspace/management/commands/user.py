import argparse

from django.db import transaction

from workspace.command import EarmarkCommand
from workspace.credentials import issue_token, sign_in_link
from workspace.home import last_address
from workspace.models import Role
from workspace.people import add_member
from workspace.projects import ensure_saved, stored_or_new


class Command(EarmarkCommand):
    help = "Add a member to a project, and print a sign-in link and an API token."
    example = "earmark user maria --project streams --role lead"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--project", required=True, help="made if it is new")
        parser.add_argument("--role", required=True, type=str.lower, choices=Role.values)

    @transaction.atomic
    def run(self, options: argparse.Namespace) -> None:
        project = stored_or_new(options.project)
        where = project.name if project.pk else f"the new project {project.name}"
        ensure_saved(project)
        user = add_member(project, options.name, Role(options.role)).user
        _, token = issue_token(user, "Command line", from_command=True)
        link = sign_in_link(user, last_address())
        self.report(
            {
                "username": user.username,
                "project": project.slug,
                "role": options.role,
                "token": token,
                "sign_in_link": link,
            },
            f"{user.username} is now in {where} as {options.role}.\n"
            f"Sign-in link: {link}\nAPI token:    {token}",
        )

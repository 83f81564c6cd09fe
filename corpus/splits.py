"""Split plans, and the splits stored under them."""

from collections.abc import Collection
from typing import cast

import msgspec
from django.db import transaction
from django.db.models import Count
from msgspec import Struct

from corpus.models import Placement, SplitPlan
from corpus.splitting import Candidate, SplitRule, place
from corpus.transcript import SPLITS, Split
from workspace.models import Project
from workspace.shapes import plain


class PlanState(Struct):
    rule: SplitRule
    recordings: dict[Split, int]
    """How many have been placed in each split so far."""


def start_plan(project: Project, rule: SplitRule) -> SplitPlan:
    return SplitPlan.objects.create(project=project, rule=plain(rule))


def plan_state(project: Project, first_rule: SplitRule | None = None) -> PlanState:
    plan = project.split_plans.last()
    if plan is None:
        return PlanState(first_rule or SplitRule(), dict.fromkeys(SPLITS, 0))
    counts = dict(plan.placements.values_list("split").annotate(Count("id")))
    return PlanState(msgspec.convert(plan.rule, SplitRule), {split: counts.get(split, 0) for split in SPLITS})


@transaction.atomic
def place_recordings(
    project: Project, recording_ids: Collection[int], first_rule: SplitRule | None = None
) -> tuple[SplitRule, dict[int, Split]]:
    """Stores a split for each of these that has none under the active plan, and returns all of theirs.

    A project with no plan starts one, by `first_rule` or else the default.
    """
    plan = project.split_plans.last() or start_plan(project, first_rule or SplitRule())
    rule = msgspec.convert(plan.rule, SplitRule)
    stored = cast(dict[int, Split], dict(plan.placements.values_list("recording_id", "split")))
    rows = project.recordings.values_list(
        "id", "key", "group", "fingerprint", "declared_split", "had_suggestions"
    )
    candidates = {
        pk: Candidate(key, group, fingerprint, cast(Split, declared) or None, stored.get(pk), suggested)
        for pk, key, group, fingerprint, declared, suggested in rows
    }
    wanted = {candidates[pk].key: pk for pk in recording_ids}
    new = {wanted[key]: split for key, split in place(list(candidates.values()), wanted, rule).items()}
    Placement.objects.bulk_create(
        Placement(plan=plan, recording_id=pk, split=split) for pk, split in new.items()
    )
    return rule, {pk: new.get(pk) or stored[pk] for pk in recording_ids}

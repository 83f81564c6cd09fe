"""What a release left out, in words."""

from collections import defaultdict

from annotation.releases.format import Manifest
from workspace.wording import counted, listed


def left_out_in_words(manifest: Manifest) -> dict[str, str]:
    """Each reason, with how much it left out: {"Chit-chat": "12 clips"}."""
    amounts = defaultdict(list)
    for each in manifest.left_out:
        amounts[each.why[0].upper() + each.why[1:]].append(counted(each.count, each.what.removesuffix("s")))
    return {why: listed(some) for why, some in amounts.items()}

"""Checks a release folder against its manifest, and its splits for leaks. It needs no database."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from annotation.releases.format import MANIFEST, Manifest, listing_of, read_manifest, release_hash
from workspace.progress import QUIET, Progress
from workspace.wording import counted, listed

MOST_PROBLEMS = 100


class Verdict(Struct):
    intact: bool
    hash: str
    """Of the manifest. To know that the manifest itself is the original, compare this with the maker's."""
    summary: str
    problems: list[str]


class _Row(Struct):
    """What says whose a row is, in any table."""

    id: str = ""
    recording: str = ""
    group: str = ""
    fingerprint: str = ""


def verify_release(release: Path, progress: Progress = QUIET) -> Verdict:
    manifest = read_manifest(release)
    if manifest.withdrawn:
        return verdict_on(release, [f"It was withdrawn: {manifest.withdrawn}"])
    present = {path.relative_to(release).as_posix() for path in release.rglob("*") if path.is_file()}
    # Git, the Hugging Face Hub and file browsers leave hidden files of their own.
    extra = [name for name in sorted(present - {MANIFEST, *manifest.files}) if "/." not in f"/{name}"]
    problems, tables = [f"{name} is not in the manifest." for name in extra], []
    for done, (name, listing) in enumerate(manifest.files.items()):
        progress.advance("Checking the files", done, len(manifest.files))
        if name not in present:
            problems.append(f"{name} is missing.")
        elif listing_of(release / name).sha256 != listing.sha256:
            problems.append(f"{name} was changed after the release was made.")
        elif listing.rows is not None:
            tables.append(name)
    return verdict_on(release, [*problems, *_leaks(release, manifest, tables, progress)])


def verdict_on(release: Path, problems: list[str]) -> Verdict:
    manifest = read_manifest(release)
    apart = "recording, group or transcript" if _keeps_groups(manifest) else "recording or transcript"
    summary = (
        f"Found {counted(len(problems), 'problem')}."
        if problems
        else f"All {len(manifest.files):,} files match the manifest, and no {apart} is in two splits."
    )
    return Verdict(not problems, release_hash(release), summary, problems[:MOST_PROBLEMS])


def _keeps_groups(manifest: Manifest) -> bool:
    """A plan may part a group on purpose."""
    return manifest.split_plan.get("group_by") != "recording"


def _leaks(release: Path, manifest: Manifest, tables: list[str], progress: Progress) -> Iterator[str]:
    decode = msgspec.json.Decoder(_Row).decode
    splits: defaultdict[str, set[str]] = defaultdict(set)
    twins: defaultdict[str, set[str]] = defaultdict(set)
    groups: defaultdict[str, set[str]] = defaultdict(set)
    for done, name in enumerate(tables):
        progress.advance("Checking the splits", done, len(tables))
        with (release / name).open("rb") as file:
            try:
                rows = list(map(decode, file))
            except ValueError:
                yield f"{name} is not a table of JSON lines."
                continue
        if len(rows) != (expected := manifest.files[name].rows):
            yield f"{name} has {counted(len(rows), 'row')}, but the manifest says {expected:,}."
        for row in rows:
            splits[row.id or row.recording].add(Path(name).stem)
            if row.fingerprint:
                twins[row.fingerprint].add(row.id)
            if row.group and _keeps_groups(manifest):
                groups[row.group].add(row.id)

    families = [
        *((f"The recording {key}", {key}) for key in splits),
        *((f"The group {group}", keys) for group, keys in groups.items() if len(keys) > 1),
        *((f"The transcript of {listed(sorted(keys))}", keys) for keys in twins.values() if len(keys) > 1),
    ]
    for subject, keys in families:
        if len(found := {split for key in keys for split in splits[key]}) > 1:
            yield f"{subject} is in {listed(sorted(found))}."

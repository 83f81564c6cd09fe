"""Selection: which clips a set of filters leaves. It changes nothing."""

import operator
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, get_args

from django.db.models import Q
from msgspec import Meta, Struct, structs

from corpus.models import Clip, RecordingWords
from corpus.recordings import matchable
from corpus.text.language import language
from workspace.errors import Refused
from workspace.models import Project
from workspace.shapes import Count, Name
from workspace.wording import counted, listed

Place = Literal["title", "description", "transcript"]
PLACES: tuple[Place, ...] = get_args(Place)
SUGGESTED_KEYWORDS = 50
MS_AN_HOUR = 3_600_000
# The noun of each pair of bounds, the clip's measure of it, and that measure's units in one of the noun.
MEASURES = {"word": ("word_count", 1), "utterance": ("utterance_count", 1), "second": ("duration_ms", 1000)}


class Filters(Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    """Bounds include their ends. A filter given beside a preset replaces the preset's."""

    preset: Literal["streamhover"] | None = None
    keywords: Annotated[tuple[Name, ...], Meta(max_length=200)] = ()
    """A recording stays if it has any of these, as whole words in any letter case."""
    keywords_in: Annotated[tuple[Place, ...], Meta(min_length=1)] = ("title",)
    min_words: Count | None = None
    max_words: Count | None = None
    min_utterances: Count | None = None
    max_utterances: Count | None = None
    min_seconds: Count | None = None
    max_seconds: Count | None = None
    min_clips: Count | None = None
    """A recording stays if the other filters leave it this many clips."""

    def __post_init__(self) -> None:
        for noun in MEASURES:
            least, most = getattr(self, f"min_{noun}s"), getattr(self, f"max_{noun}s")
            if least is not None and most is not None and least > most:
                raise Refused(
                    f"The most {noun}s ({most}) is below the least ({least}).", field=f"max_{noun}s"
                )


class ClipSize(NamedTuple):
    id: int
    recording_id: int
    number: int
    duration_ms: int
    word_count: int
    utterance_count: int


class FunnelStep(Struct):
    filter: str
    description: str
    clips: int
    recordings: int
    hours: float
    removed_clips: int
    removed_recordings: int


@dataclass
class Selection:
    filters: Filters
    """With any preset spelled out."""
    clips: list[ClipSize]
    funnel: list[FunnelStep]

    @property
    def recording_ids(self) -> list[int]:
        return list(dict.fromkeys(clip.recording_id for clip in self.clips))


class Keyword(Struct):
    word: str
    titles: int


def select(project: Project, filters: Filters) -> Selection:
    filters = spell_out(project, filters)
    rows = Clip.objects.filter(recording__project=project).order_by("recording_id", "number")
    clips = list(map(ClipSize._make, rows.values_list(*ClipSize._fields)))
    funnel = [_step("all", "Everything ingested", clips, None)]
    for name, description in describe(filters).items():
        clips = _apply(name, clips, project, filters)
        funnel.append(_step(name, description, clips, funnel[-1]))
    return Selection(filters, clips, funnel)


def require_clips(selection: Selection) -> None:
    if not selection.clips:
        emptied = next(step for step in selection.funnel if not step.clips)
        if emptied.filter == "all":
            raise Refused("The project has no recordings yet; ingest some first.")
        raise Refused(f"No clip is left after this filter: {emptied.description}.", field=emptied.filter)


def spell_out(project: Project, filters: Filters) -> Filters:
    if filters.preset is None:
        return filters
    # Appendix A of StreamHover drops clips of under 333 words or of 38 utterances and fewer.
    recipe = {"min_words": 333, "min_utterances": 39, "min_clips": 5}
    return structs.replace(
        filters,
        preset=None,
        keywords=filters.keywords or tuple(keyword.word for keyword in suggest_keywords(project)),
        **{name: value for name, value in recipe.items() if getattr(filters, name) is None},
    )


def suggest_keywords(project: Project) -> list[Keyword]:
    """The words that are in the most titles, leaving out stop words, numbers and stray letters."""
    counts: Counter[str] = Counter()
    titles = RecordingWords.objects.filter(recording__project=project)
    for code, title in titles.values_list("recording__language", "title"):
        counts.update(
            word
            for word in set(title.split())
            if not (
                word.isdigit() or (word.isascii() and len(word) == 1) or language(code).is_stop_word(word)
            )
        )
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [Keyword(*item) for item in ranked[:SUGGESTED_KEYWORDS]]


def describe(filters: Filters) -> dict[str, str]:
    """Each filter that is set, in the order that they apply."""
    descriptions = {}
    if filters.keywords:
        which = listed((f"“{keyword}”" for keyword in filters.keywords), most=3, last="or")
        descriptions["keywords"] = f"{which} in the {listed(filters.keywords_in, last='or')}"
    for noun in MEASURES:
        for name, bound in ((f"min_{noun}s", "At least"), (f"max_{noun}s", "At most")):
            if (limit := getattr(filters, name)) is not None:
                descriptions[name] = f"{bound} {counted(limit, noun)}"
    if filters.min_clips is not None:
        descriptions["min_clips"] = f"Recordings with at least {counted(filters.min_clips, 'clip')} left"
    return descriptions


def _apply(name: str, clips: list[ClipSize], project: Project, filters: Filters) -> list[ClipSize]:
    if name == "keywords":
        matching = _matching_recordings(project, filters)
        return [clip for clip in clips if clip.recording_id in matching]
    limit = getattr(filters, name)
    if name == "min_clips":
        counts = Counter(clip.recording_id for clip in clips)
        return [clip for clip in clips if counts[clip.recording_id] >= limit]
    bound, _, nouns = name.partition("_")
    measure, scale = MEASURES[nouns.removesuffix("s")]
    column, within = ClipSize._fields.index(measure), operator.ge if bound == "min" else operator.le
    return [clip for clip in clips if within(clip[column], limit * scale)]


def _matching_recordings(project: Project, filters: Filters) -> set[int]:
    matching: set[int] = set()
    for code in set(project.recordings.values_list("language", flat=True).distinct()):
        needles = {keyword: matchable(keyword, code) for keyword in filters.keywords}
        for keyword, needle in needles.items():
            if needle.isspace():
                raise Refused(f"The keyword “{keyword}” has no letter or digit.", field="keywords")
        rows = RecordingWords.objects.filter(recording__project=project, recording__language=code)
        for place in set(filters.keywords_in):
            anywhere = Q.create([(f"{place}__contains", needle) for needle in needles.values()], Q.OR)
            matching.update(rows.filter(anywhere).values_list("pk", flat=True))
    return matching


def _step(name: str, description: str, clips: list[ClipSize], before: FunnelStep | None) -> FunnelStep:
    recordings = len({clip.recording_id for clip in clips})
    return FunnelStep(
        filter=name,
        description=description,
        clips=len(clips),
        recordings=recordings,
        hours=round(sum([clip.duration_ms for clip in clips]) / MS_AN_HOUR, 3),
        removed_clips=before.clips - len(clips) if before else 0,
        removed_recordings=before.recordings - recordings if before else 0,
    )

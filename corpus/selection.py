"""Selection: which clips a set of filters leaves. It changes no recording."""

import operator
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, get_args

from django.db.models import Q
from msgspec import Meta, Struct, structs

from corpus.descriptions import described, measures_of
from corpus.models import Clip, RecordingWords
from corpus.recordings import matchable
from corpus.splitting import TEASER_RULE, SplitRule
from corpus.text.fragments import Measures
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
# The fields of `Measures`, each with a pair of bounds.
DESCRIPTION_MEASURES = {
    "transcript_tokens": "Transcript tokens",
    "description_tokens": "Description tokens",
    "length_ratio": "Length ratio",
    "coverage": "Fragment coverage",
    "density": "Fragment density",
    "shared_bigrams": "Shared bigrams",
}

Preset = Literal["streamhover", "ted"]
RECIPES: dict[Preset, dict[str, Any]] = {
    # Appendix A of StreamHover drops clips of under 333 words or of 38 utterances and fewer.
    "streamhover": {"min_words": 333, "min_utterances": 39, "min_clips": 5},
    # Section 3.1 of Vico and Niehues, which bounds density only by way of the last two.
    "ted": {
        "min_transcript_tokens": 50,
        "max_transcript_tokens": 4096,
        "min_description_tokens": 5,
        "max_description_tokens": 256,
        "max_length_ratio": 0.2,
        "min_coverage": 0.5,
        "min_shared_bigrams": 0.1,
    },
}

Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]


class Filters(Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    """Bounds include their ends. A filter given beside a preset replaces the preset's."""

    preset: Preset | None = None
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
    described: bool = False
    """A recording stays if it has a description. Each bound below asks for one too."""
    min_transcript_tokens: Count | None = None
    max_transcript_tokens: Count | None = None
    min_description_tokens: Count | None = None
    max_description_tokens: Count | None = None
    min_length_ratio: Amount | None = None
    max_length_ratio: Amount | None = None
    min_coverage: Share | None = None
    max_coverage: Share | None = None
    min_density: Amount | None = None
    max_density: Amount | None = None
    min_shared_bigrams: Share | None = None
    max_shared_bigrams: Share | None = None

    def __post_init__(self) -> None:
        for name in [*(f"{noun}s" for noun in MEASURES), *DESCRIPTION_MEASURES]:
            least, most = self.bounds(name)
            if least is not None and most is not None and least > most:
                what = name.replace("_", " ")
                raise Refused(f"The most {what} ({most}) is below the least ({least}).", field=f"max_{name}")

    def bounds(self, name: str) -> tuple[float | None, float | None]:
        return getattr(self, f"min_{name}"), getattr(self, f"max_{name}")

    @property
    def needs_measures(self) -> bool:
        return self.preset == "ted" or any(self.bounds(name) != (None, None) for name in DESCRIPTION_MEASURES)

    @property
    def for_teasers(self) -> bool:
        return self.described or self.needs_measures

    @property
    def first_split_rule(self) -> SplitRule:
        """For a project that has no split plan yet."""
        return TEASER_RULE if self.for_teasers else SplitRule()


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

    def without(self, recording_ids: set[int], name: str, description: str) -> "Selection":
        clips = [clip for clip in self.clips if clip.recording_id not in recording_ids]
        return Selection(
            self.filters, clips, [*self.funnel, _step(name, description, clips, self.funnel[-1])]
        )


class Keyword(Struct):
    word: str
    titles: int


def select(project: Project, filters: Filters, measures: dict[int, Measures] | None = None) -> Selection:
    """`measures` is `measures_of(project)`, for a caller that has them already."""
    filters = spell_out(project, filters)
    if measures is None:
        measures = measures_of(project) if filters.needs_measures else {}
    rows = Clip.objects.filter(recording__project=project).order_by("recording_id", "number")
    clips = list(map(ClipSize._make, rows.values_list(*ClipSize._fields)))
    funnel = [_step("all", "Everything ingested", clips, None)]
    for name, description in describe(filters).items():
        clips = _apply(name, clips, project, filters, measures)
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
    recipe = {
        name: value for name, value in RECIPES[filters.preset].items() if getattr(filters, name) is None
    }
    if filters.preset == "streamhover" and not filters.keywords:
        recipe["keywords"] = tuple(keyword.word for keyword in suggest_keywords(project))
    return structs.replace(filters, preset=None, **recipe)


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
    if filters.for_teasers:
        descriptions["described"] = "With a description"
    for measure, title in DESCRIPTION_MEASURES.items():
        for end, words, limit in zip(
            ("min", "max"), ("at least", "at most"), filters.bounds(measure), strict=True
        ):
            if limit is not None:
                descriptions[f"{end}_{measure}"] = f"{title}: {words} {limit:,.10g}"
    for noun in MEASURES:
        for name, bound in ((f"min_{noun}s", "At least"), (f"max_{noun}s", "At most")):
            if (limit := getattr(filters, name)) is not None:
                descriptions[name] = f"{bound} {counted(limit, noun)}"
    if filters.min_clips is not None:
        descriptions["min_clips"] = f"Recordings with at least {counted(filters.min_clips, 'clip')} left"
    return descriptions


def _apply(
    name: str, clips: list[ClipSize], project: Project, filters: Filters, measures: dict[int, Measures]
) -> list[ClipSize]:
    bound, _, what = name.partition("_")
    limit, within = getattr(filters, name), operator.ge if bound == "min" else operator.le
    if name == "keywords":
        staying = _matching_recordings(project, filters)
    elif name == "described":
        staying = set(described(project).values_list("pk", flat=True))
    elif name == "min_clips":
        staying = {pk for pk, count in Counter(clip.recording_id for clip in clips).items() if count >= limit}
    elif what in DESCRIPTION_MEASURES:
        staying = {pk for pk, each in measures.items() if within(getattr(each, what), limit)}
    else:
        measure, scale = MEASURES[what.removesuffix("s")]
        column = ClipSize._fields.index(measure)
        return [clip for clip in clips if within(clip[column], limit * scale)]
    return [clip for clip in clips if clip.recording_id in staying]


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

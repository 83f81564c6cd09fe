"""Charts as inline SVG. They carry no styles of their own, so that the stylesheet's tokens colour them."""

from collections.abc import Mapping, Sequence
from datetime import date
from statistics import fmean
from typing import Any
from xml.etree.ElementTree import tostring

from django.utils.safestring import SafeString, mark_safe

from annotation.agreement.estimate import Estimate

MOST_POINTS = 250
MOST_DAYS_NAMED = 7


def step_chart(title: str, curve: list[tuple[int, float]], *, small: bool = False) -> SafeString | None:
    """A figure by training step. A long curve is averaged over stretches."""
    if len(curve) < 2:
        return None
    stride = -(-len(curve) // MOST_POINTS)
    stretches = [curve[start : start + stride] for start in range(0, len(curve), stride)]
    chart = bare_chart(
        "XY",
        width=380 if small else 760,
        height=190 if small else 300,
        show_dots=False,
        max_scale=5 if small else 8,
        x_title="Step",
    )
    chart.add(title, [(points[-1][0], fmean(figure for _, figure in points)) for points in stretches])
    return inline_svg(chart, f"{title} by step")


def learning_chart(title: str, noun: str, points: Sequence[tuple[int, Estimate]]) -> SafeString:
    """A score in percent, between the ends of its interval, against the labels that it took."""
    chart = bare_chart("XY", width=760, height=240, max_scale=6, x_title=f"Labelled {noun}s in training")
    for end in ("value", "low", "high"):
        shares = [(count, getattr(score, end)) for count, score in points]
        line = [(count, 100 * share) for count, share in shares if share is not None]
        chart.add(end, line, show_dots=end == "value", dots_size=3)
    told = (f"{100 * (score.value or 0):.1f} with {count:,}" for count, score in points)
    return inline_svg(chart, f"{title} by labelled {noun}s: {', '.join(told)}")


def day_chart(title: str, counts: Sequence[tuple[date, int]]) -> SafeString:
    """A bar for each day."""
    chart = _by_day("Bar", [day for day, _ in counts], range=(0, max(4, *(count for _, count in counts))))
    chart.add(title, [count for _, count in counts])
    return inline_svg(chart, f"{title} by day: {', '.join(str(count) for _, count in counts)}")


def trend_chart(title: str, figures: Sequence[tuple[date, Estimate]]) -> SafeString | None:
    """A figure over time, between the ends of its interval."""
    if sum(figure.value is not None for _, figure in figures) < 2:
        return None
    chart = _by_day("Line", [day for day, _ in figures], include_x_axis=True)
    chart.add(title, [figure.value for _, figure in figures], dots_size=3)
    for end in ("low", "high"):
        ends = [getattr(figure, end) for _, figure in figures]
        chart.add(end, ends, show_dots=False, allow_interruptions=True)
    return inline_svg(chart, f"{title} over time")


def grouped_chart(
    title: str, groups: Sequence[str], series: Mapping[str, Sequence[float]], span: tuple[float, float]
) -> SafeString:
    """A bar for each series in each group. Their names are for a legend beside it."""
    chart = bare_chart("Bar", width=520, height=200, max_scale=6, x_labels=list(groups), range=span)
    # An empty series at each end sets the groups apart, so the real ones count from 1.
    for name, figures in [("", []), *series.items(), ("", [])]:
        chart.add(name, list(figures))
    return inline_svg(chart, title)


def _by_day(shape: str, days: list[date], **options: object) -> Any:
    # Leaving labels empty thins them without pygal's bold ones. The last day always has its own.
    every = -(-len(days) // MOST_DAYS_NAMED)
    labels = ["" if (len(days) - n) % every else f"{day.day} {day:%b}" for n, day in enumerate(days, 1)]
    return bare_chart(shape, width=540, height=200, max_scale=5, x_labels=labels, **options)


def bare_chart(shape: str, **options: object) -> Any:
    """`shape` names a class of pygal's."""
    import pygal
    from pygal.etree import etree

    etree.to_etree()
    plain = {"css": [], "js": [], "show_legend": False, "show_x_guides": False}
    return getattr(pygal, shape)(margin=12, min_scale=3, truncate_label=-1, **plain, **options)


def inline_svg(chart: Any, description: str) -> SafeString:
    svg = chart.render_tree()
    for definitions in svg.findall("defs"):
        svg.remove(definitions)
    # The content security policy allows no inline style.
    for element in svg.iter():
        element.attrib.pop("style", None)
    svg.attrib = {
        "viewBox": svg.attrib["viewBox"],
        "class": "chart",
        "role": "img",
        "aria-label": description,
    }
    return mark_safe(tostring(svg, encoding="unicode"))

"""Charts as inline SVG. They carry no styles of their own, so that the stylesheet's tokens colour them."""

from statistics import fmean
from xml.etree.ElementTree import tostring

from django.utils.safestring import SafeString, mark_safe

MOST_POINTS = 250


def step_chart(title: str, curve: list[tuple[int, float]], *, small: bool = False) -> SafeString | None:
    """A figure by training step. A long curve is averaged over stretches."""
    if len(curve) < 2:
        return None
    import pygal
    from pygal.etree import etree

    etree.to_etree()
    stride = -(-len(curve) // MOST_POINTS)
    stretches = [curve[start : start + stride] for start in range(0, len(curve), stride)]
    chart = pygal.XY(
        width=380 if small else 760,
        height=190 if small else 300,
        margin=12,
        css=[],
        js=[],
        show_legend=False,
        show_dots=False,
        show_x_guides=False,
        max_scale=5 if small else 8,
        min_scale=3,
        truncate_label=-1,
        x_title="Step",
    )
    chart.add(title, [(points[-1][0], fmean(figure for _, figure in points)) for points in stretches])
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
        "aria-label": f"{title} by step",
    }
    return mark_safe(tostring(svg, encoding="unicode"))

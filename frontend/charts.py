"""Charts as inline SVG. They carry no styles of their own, so that the stylesheet's tokens colour them."""

from statistics import fmean
from xml.etree.ElementTree import tostring

from django.utils.safestring import SafeString, mark_safe

from models_bench.run_folder import CurvePoint

MOST_POINTS = 250


def loss_curve(curve: list[CurvePoint]) -> SafeString | None:
    if len(curve) < 2:
        return None
    import pygal
    from pygal.etree import etree

    etree.to_etree()
    stride = -(-len(curve) // MOST_POINTS)
    stretches = [curve[start : start + stride] for start in range(0, len(curve), stride)]
    chart = pygal.XY(
        width=760,
        height=300,
        margin=12,
        css=[],
        js=[],
        show_legend=False,
        show_dots=False,
        show_x_guides=False,
        max_scale=8,
        min_scale=3,
        truncate_label=-1,
        x_title="Step",
        y_title="Loss",
    )
    chart.add("Loss", [(points[-1].step, fmean(point.loss for point in points)) for points in stretches])
    svg = chart.render_tree()
    for definitions in svg.findall("defs"):
        svg.remove(definitions)
    svg.attrib = {
        "viewBox": svg.attrib["viewBox"],
        "class": "chart",
        "role": "img",
        "aria-label": "Loss by step",
    }
    return mark_safe(tostring(svg, encoding="unicode"))

"""The charts of a VQ-VAE's codes and sweeps."""

from django.utils.safestring import SafeString

from frontend.charts import bare_chart, inline_svg
from models_bench.summarize.vqvae.trials import Trial

MOST_BARS = 32


def usage_chart(usage: list[int]) -> SafeString:
    """The commonest first. In a large codebook a bar adds up several codes."""
    ranked, stride = sorted(usage, reverse=True), -(-len(usage) // MOST_BARS)
    starts, total = range(0, len(ranked), stride), sum(usage)
    title = "By rank" + (f", {stride} to a bar" if stride > 1 else "")
    chart = bare_chart("Bar", width=300, height=200, max_scale=5, x_title=title)
    labelled = -(-len(starts) // 8)
    chart.x_labels = ["" if bar % labelled else str(start + 1) for bar, start in enumerate(starts)]
    chart.add("Usage", [100 * sum(ranked[start : start + stride]) / total for start in starts])
    return inline_svg(chart, "Percent of positions that take each code")


def sweep_chart(lines: dict[str, list[Trial]]) -> SafeString:
    prominent = sorted({trial.prominent for trials in lines.values() for trial in trials})
    chart = bare_chart("Line", width=760, height=280, max_scale=8, x_title="Prominent codes, P")
    chart.x_labels = list(map(str, prominent))
    for name, trials in lines.items():
        f1 = {trial.prominent: 100 * (trial.f1.value or 0) for trial in trials}
        chart.add(name, [f1.get(each) for each in prominent], dots_size=3.5)
    return inline_svg(chart, "F1 on validation by the number of prominent codes")

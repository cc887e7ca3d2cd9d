"""A precision-recall plot, as SVG."""

from photoclust.library.review.evaluating import Evaluation

LEFT, TOP, SIDE = 64, 44, 400
TICKS = 0, 0.2, 0.4, 0.6, 0.8, 1
CURVE, MARK = "#2563eb", "#c2410c"


def precision_recall_plot(result: Evaluation) -> str:
    def x(recall: float) -> float:
        return round(LEFT + SIDE * recall, 1)

    def y(precision: float) -> float:
        return round(TOP + SIDE * (1 - precision), 1)

    start = [(0.0, precision) for _, precision in result.curve[:1]]
    points = dict.fromkeys(f"{x(r)},{y(p)}" for r, p in start + result.curve)
    pairs, width, height = result.pairs, LEFT + SIDE + 24, TOP + SIDE + 56
    axes = "\n".join(
        f'<path d="M{x(0)} {y(tick)}H{x(1)} M{x(tick)} {y(0)}V{y(1)}" stroke="#dedee3"/>'
        f'<text x="{x(tick)}" y="{y(0) + 18}">{tick:g}</text>'
        f'<text x="{LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>'
        for tick in TICKS
    )
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"
 font-family="sans-serif" font-size="13" text-anchor="middle">
<title>Precision against recall, over pairs of photos</title>
<rect width="{width}" height="{height}" fill="white"/>
{axes}
<text x="{x(0.5)}" y="{y(0) + 42}">Recall</text>
<text transform="translate(20 {y(0.5)}) rotate(-90)">Precision</text>
<polyline points="{" ".join(points)}" fill="none" stroke="{CURVE}" stroke-width="2"/>
<circle cx="{x(pairs.recall)}" cy="{y(pairs.precision)}" r="5" fill="{MARK}"/>
<text x="{x(0)}" y="26" text-anchor="start"
 fill="{CURVE}">Ranked pairs: AP {result.pair_ap:.3f}</text>
<text x="{x(1)}" y="26" text-anchor="end" fill="{MARK}">Groups: F1 {pairs.f1:.3f}</text>
</svg>
"""

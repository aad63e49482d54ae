"""The headline ratios as a bar chart."""

import matplotlib.pyplot as plt


def draw(ratios, path):
    """`ratios` maps (work, peer) to how many times as fast hmmtag is."""
    labels = [f"{work} / {peer}".replace("`", "") for work, peer in ratios]
    values = list(ratios.values())
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "hmmtag", "font.size": 9}
    figure, axes = plt.subplots(figsize=(9, 0.28 * len(values) + 0.9), layout="constrained")
    colours = ["#c2410c" if value >= 1 else "#7b8794" for value in values]
    axes.barh(labels, [value - 1 for value in values], left=1, color=colours)
    for place, value in enumerate(values):
        side = "left" if value >= 1 else "right"
        axes.text(value, place, f" {value:.3g}× ", ha=side, va="center")
    axes.set(xscale="log", xlim=(min(values) / 2, max(values) * 2))
    axes.set_xlabel("hmmtag's speed as a multiple of the peer's (log scale)")
    axes.axvline(1, color="#1f2933", linewidth=0.8)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})

"""Plots a best opening mix where both seats pay. Needs matplotlib, and the extra `mixed`.

python examples/plot_mix.py mix.png [COINS_EACH]
"""

import sys

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import bidcheck

EMPTY = "........."
coins = int(sys.argv[2]) if sys.argv[2:] else 50
figure = Figure(figsize=(7, 4), layout="constrained")
rows = figure.subplots(2, sharex=True, sharey=True)
for axes, payment in zip(rows, ("all-pay-richman", "all-pay-poorman"), strict=True):
    game = bidcheck.solve(pot=2 * coins, payment=payment)
    low, _ = game.value(EMPTY, "X", coins, coins)
    axes.bar(range(coins + 1), game.mix(EMPTY, "X", coins, coins))
    axes.set(title=f"{payment}: X's value is {float(low):.4f}", ylabel="how often")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
rows[-1].set(xlabel=f"X's opening bid, from {coins} coins each and with ties to O")
figure.savefig(sys.argv[1], dpi=110)

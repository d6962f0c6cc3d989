"""Plots the stakes from which X draws and wins the empty board, against the pot. Needs matplotlib.

python examples/plot_thresholds.py thresholds.png [LARGEST_POT]
"""

import sys

from matplotlib.figure import Figure

import bidcheck

EMPTY = "........."
pots = range(8, int(sys.argv[2]) + 1 if sys.argv[2:] else 161)
game = bidcheck.solve()
shares = {"win": [], "draw": []}
for pot in pots:
    at_pot = game.at_pot(pot)
    results = [at_pot.guarantee(EMPTY, "X", stake, pot - stake) for stake in range(pot + 1)]
    shares["win"].append(results.index("win") / pot)
    shares["draw"].append(results.count("loss") / pot)

figure = Figure(figsize=(7, 3.5), layout="constrained")
axes = figure.subplots()
axes.plot(pots, shares["win"], label="X wins from")
axes.plot(pots, shares["draw"], label="X draws from")
price = game.price(EMPTY, "X")
label = f"with real bids: {price} and {1 - price}"
axes.hlines([price, 1 - price], pots[0], pots[-1], colors="grey", linestyles="dashed", label=label)
axes.set(xlabel="pot", ylabel="X's share of the pot", title="The empty board, with ties to O")
axes.legend()
figure.savefig(sys.argv[1], dpi=110)

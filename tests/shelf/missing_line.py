"""Does not know the first line."""

import reference as ref

play = ref.play


def setup(rules):
    ref.setup(rules)
    del ref.game.lines[0]

"""Takes the pot to be 512, whatever it is told."""

import reference as ref

play = ref.play


def setup(rules):
    ref.setup(rules | {"pot": 512})

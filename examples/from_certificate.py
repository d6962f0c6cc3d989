"""A perfect player that only looks up a certificate, and needs nothing from bidcheck.

bidcheck certify proof --pot 100
bidcheck audit examples/from_certificate.py
"""

import json
import random
from pathlib import Path

CERTIFICATE = json.loads(Path("proof/certificate.json").read_bytes())
RULES = CERTIFICATE["rules"]


def play(board: str, seat: str, mine: int, theirs: int, token: bool = False) -> tuple:
    pot = RULES["pot"]
    state = token * (pot + 1) + mine
    if RULES["payment"].endswith("poorman"):  # each own purse has a state for each other purse
        poorer = mine * (pot + 1) - mine * (mine - 1) // 2
        state = token * (pot + 1) * (pot + 2) // 2 + poorer + pot - mine - theirs
    table, squares = CERTIFICATE["boards"][board][seat]
    for run in CERTIFICATE["tables"][table]:
        state -= run[0]
        if state < 0:
            bid, place, spend = random.choice(run[2:])
            return bid, squares[place], bool(spend)
    raise ValueError("the purses do not fit the pot")

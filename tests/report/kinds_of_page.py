"""An engine or table for each kind of report, with the options that it is audited under."""

from support import HALF, MIXED, UNIFORM, WEAK, S, write

RANDOM = "import random\n" + HALF.replace("m // 2", "random.randint(0, m)")
RAISES = "def play(b, s, m, t): return m // (m - 7) % (m + 1), b.index('.')\n"
DIES = "import os\n" + HALF.replace(
    ": return", ":\n    if (b, m) == ('X.....', 7): print('last words'); os._exit(1)\n    return"
)
ILLEGAL = HALF.replace("m // 2", "m // 2 if b.count('.') > 4 else t + 1")
TABLE = "board,x_wins_from\nXOOOXXXX.,5\nXOOOXXX..,1\n"

KINDS_OF_PAGE = {
    "weak": (WEAK, S),
    "large pot": (HALF, S | {"pot": 512, "ties": "advantage", "scope": "boundary"}),
    "scored": (HALF, S | {"strength": True, "ties": "alternate"}),
    "random": (RANDOM, S | {"strength": True, "games": 10}),
    "live": (RANDOM, S | {"scope": "live", "games": 60}),
    "both pay": (WEAK, MIXED),
    "dice": (UNIFORM, MIXED),
    "illegal": (ILLEGAL, S),
    "raises": (RAISES, S),
    "dies": (DIES, S),
    "table": (TABLE, {"pot": 10}),
    "many limits": (
        RANDOM + "def get_price(): pass\ndef outcome(b, s, m, t): return 'draw'\nNAME = 'a b' * 60",
        MIXED | {"scope": "live", "games": 30, "ties": "unknown", "strength": True},
    ),
}


def audit_of(audit, kind, **more):
    text, options = KINDS_OF_PAGE[kind]
    return audit(write("t.csv" if text == TABLE else "bot.py", text), **options | more)

"""Our own terms, each explained where a report first uses it."""

import re

STAKE = "A stake is X's coins at the start."
PRICE = "A price is the share of all coins that a player needs to force three in a row."
VALUE = (
    "A value is the score to expect if both play as well as can be: 1 for a win, 1/2 for a draw."
)
BEATEN = "Beaten means that it misses a win or a draw that could be forced."
_MEANINGS = {
    r"\bstakes?\b": STAKE,
    r"\bbeat(en|s)? (it )?(at|as|from)\b": BEATEN,
    r"(\b|_)prices?\b(?!\.\w)": PRICE,
    r"\b([Tt]he|[Ii]ts|wrong) values?\b|x_value": VALUE,
    r"\bexploitable start": "From an exploitable start, an opponent can hold it below best play.",
    r"\bmix(es)?\b": "A mix is a chance for each bid.",
}


class Glossary:
    """One for each document. Pass it the paragraphs in the order in which they are read."""

    def __init__(self) -> None:
        self._unexplained = dict(_MEANINGS)

    def with_meanings(self, paragraph: str) -> str:
        """The paragraph, and then what each of its new terms means."""
        new = [term for term in self._unexplained if re.search(term, paragraph)]
        return " ".join([paragraph, *map(self._unexplained.pop, new)])

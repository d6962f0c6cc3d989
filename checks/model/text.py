"""Text for a record: an engine's or a user's made harmless and short, and counts and lists."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

# Controls, invisible format marks (which can reorder text), and what XML or UTF-8 cannot hold.
_HIDDEN = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}


def visible(text: str) -> str:
    """The text with every character that does not print, but line ends, spelt as an escape."""
    return "".join(
        character.encode("unicode_escape").decode()
        if character != "\n" and unicodedata.category(character) in _HIDDEN
        else character
        for character in text.replace("\r\n", "\n").expandtabs(4)
    )


def one_line(text: str, limit: int = 200) -> str:
    return visible(text[:limit]).replace("\n", "\\n") + ("..." if len(text) > limit else "")


def excerpt(text: str, limit: int = 3000) -> str:
    """Both ends of a long text: Python puts the cause last in a traceback, Node and Java first."""
    if len(text) > limit:
        text = f"{text[: limit // 2]}\n[...]\n{text[-limit // 2 :]}"
    return visible(text).strip("\n")


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[object], last: str = "and") -> str:
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final


def backed_up(name: str, copy: str) -> str:
    return visible(f"{name} is replaced. What it held is kept in {copy}.")


def nearest(typed: str, choices: Iterable[str], likeness: float = 0.8) -> str | None:
    """The choice that was meant, if any is close. At 0.8, one letter in five may be wrong."""
    return next(iter(get_close_matches(typed, list(choices), 1, likeness)), None)


def storable(text: str) -> str:
    """Unchanged, so that `replay` can run it, but for bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()

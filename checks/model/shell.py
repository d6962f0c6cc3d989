"""Commands as people type them: split into words, and quoted to be pasted."""

import re
import shlex
from contextlib import suppress

from . import system
from .text import one_line

# Most words can be spelt so that sh, PowerShell and cmd all read them alike.
_SAFE_BARE = re.compile(r"[\w+=:./-]*", re.ASCII)
_CURLY_QUOTES = "\u201c\u201d\u201e"  # PowerShell takes them for straight ones
_UNSAFE_IN_QUOTES = re.compile(rf'[$%!`"{_CURLY_QUOTES}]|\\\\|\\$')


def words_of(command: str) -> list[str]:
    """Raises ValueError if a quote is left open."""
    if not system.IS_WINDOWS:
        return shlex.split(command)
    # There a backslash is part of a path, and so is an apostrophe as in O'Brien.
    words = shlex.shlex(re.sub(r"(?<=\w)'(?=\w)", "\0", command), posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return [word.replace("\0", "'") for word in words]


def without_double_quotes(command: str) -> str:
    """The same words, where that can be: PowerShell 5.1 drops double quotes within a word."""
    if not system.IS_WINDOWS or '"' not in command:
        return command
    words = words_of(command)
    respelt = " ".join(word if _is_safe_bare(word) else f"'{word}'" for word in words)
    with suppress(ValueError):
        if words_of(respelt) == words:
            return respelt
    return command


def one_after_another(commands: list[str]) -> str:
    return (", then " if system.IS_WINDOWS else " && ").join(commands)  # PowerShell 5.1 has no &&


def can_continue_a_line() -> bool:
    """With a backslash. PowerShell and cmd each have another way."""
    return not system.IS_WINDOWS


def quoted(word: str) -> str:
    """For every shell if that can be, and otherwise for those of this system."""
    if _is_safe_bare(word):
        return word
    prints = one_line(word, len(word)) == word
    if prints and not _UNSAFE_IN_QUOTES.search(word):
        return f'"{word}"'
    if system.IS_WINDOWS:
        return _for_windows(one_line(word, len(word)))
    return shlex.quote(word) if prints else _as_bytes(word)


def _is_safe_bare(word: str) -> bool:
    return bool(word and _SAFE_BARE.fullmatch(word))


def _for_windows(word: str) -> str:
    """`a$b c` becomes `a$"b c"`: just before a quote, `$` and `%` begin no variable's name.

    A quote or a backtick is doubled. cmd then passes a backtick or a curly quote on twice.
    """
    rest = _SAFE_BARE.sub("", word, count=1)
    start = word.removesuffix(rest)  # PowerShell joins the parts only if the first is bare
    rest = re.sub(f"[`{_CURLY_QUOTES}]", r"\g<0>\g<0>", rest)
    rest = re.sub(r'(\\*)"', r'\1\1""', rest)
    # Backslashes at a part's end stay outside, or they would escape its quote. `$$` gets `""`.
    return start + re.sub(r"[^$%]*[^$%\\]|(?<=[$%])(?=[$%])", r'"\g<0>"', rest)


def _as_bytes(word: str) -> str:
    """The `$'...'` form of bash and zsh."""
    data = word.encode(errors="surrogateescape")
    return "$'{}'".format(
        "".join(chr(b) if 32 <= b < 127 and chr(b) not in "\\'" else f"\\x{b:02x}" for b in data)
    )

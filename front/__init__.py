"""Bidding tic-tac-toe, solved three ways, and an audit that holds any engine to the result.

    game = bidcheck.solve(pot=200)
    game.guarantee("X...O....", "X", 100, 100)
    report = bidcheck.audit("bot.py", pot=200)

Each name is loaded when it is first used, so importing this costs nothing.
"""

TYPE_CHECKING = False  # even `typing` would slow the start of every command
if TYPE_CHECKING:
    from .checks.library import (
        Comparison,
        Finding,
        Game,
        Match,
        Report,
        audit,
        compare,
        match,
        solve,
    )
    from .checks.model.errors import BidcheckError
    from .checks.model.version import __version__

__all__ = [
    "BidcheckError",
    "Comparison",
    "Finding",
    "Game",
    "Match",
    "Report",
    "__version__",
    "audit",
    "compare",
    "match",
    "solve",
]
_HOMES = {
    "library": (
        "Comparison",
        "Finding",
        "Game",
        "Match",
        "Report",
        "audit",
        "compare",
        "match",
        "solve",
    ),
    "model.errors": ("BidcheckError",),
    "model.version": ("__version__",),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f".checks.{home}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

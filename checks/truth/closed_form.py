"""The poorman ratio as published in Mathematics Stack Exchange question 1093308, in symbols."""

from ...solvers.exact.auction import HIGH, LOW, algebra, recurrences


def gap_to_published_ratio() -> str:
    """The derived ratio less (1 + low) / (1 + 1/high), simplified. It is "0" if they are equal."""
    ((share, _),) = recurrences(1, False)  # to the bank, and only the winner pays
    derived, low, high = (part / (1 - part) for part in (share, LOW, HIGH))
    return str(algebra.cancel(derived - (1 + low) / (1 + 1 / high)))

"""Whether a count of faults has risen by more than chance: an exact sign test.

Two runs have the same number of independent trials, such as games. Pair the first with the first,
and so on. If the engine is unchanged, a pair with a fault in only one run is a toss of a fair coin:
the fault is as likely to be in the new run as in the old. The rise is the lead of heads over tails.

Only the two counts are kept, so the number of tosses is not known. The test takes the most that
the counts allow, which makes a lead likeliest. So its chance of a false alarm is an upper bound.
"""

from bisect import bisect_left
from fractions import Fraction
from math import isqrt

# The weight of the likeliest outcome. Outcomes that would weigh less than 1 are left out, and the
# others are rounded down, which changes a chance by less than 2^-80.
LIKELIEST = 1 << 128


def chance_of_lead(lead: int, tosses: int) -> Fraction:
    """That heads lead tails by at least so many, for a lead of 1 or more."""
    heads, weight = (tosses + 1) // 2, LIKELIEST
    leading = total = 0
    while weight:
        total += weight if 2 * heads == tosses else 2 * weight  # as many tails weigh the same
        leading += weight if 2 * heads - tosses >= lead else 0
        heads, weight = heads + 1, weight * (tosses - heads) // (heads + 1)
    return Fraction(leading, total)


def is_a_rise(before: int, now: int, trials: int, risk: Fraction) -> bool:
    """`risk` is the chance of a false alarm that is allowed."""
    tosses = min(before + now, 2 * trials - before - now)
    return now > before and chance_of_lead(now - before, tosses) < risk


def least_rise(before: int, trials: int, risk: Fraction) -> int:
    """The least count that is a rise. If none is, one more than there are trials."""
    far_enough = before + 10 * isqrt(before) + 50  # for any risk above one in 10^9
    counts = range(min(far_enough, trials) + 1)
    return bisect_left(counts, True, before, key=lambda now: is_a_rise(before, now, trials, risk))

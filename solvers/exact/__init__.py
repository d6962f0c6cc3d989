"""Prices as fractions, by a recurrence that sympy derives, on boards kept as bit masks."""

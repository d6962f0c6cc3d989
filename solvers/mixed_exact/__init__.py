"""Values of mixed play as fractions, by sympy's linear programming. For small games only."""

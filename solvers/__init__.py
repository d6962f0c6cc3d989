"""What is true: three solvers that share nothing but the rules."""

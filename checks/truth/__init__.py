"""The solved game behind one interface, `game.SolvedGame`. It alone runs the solvers."""

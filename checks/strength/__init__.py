"""How strong a player is: its scores against three opponents, and whether they have fallen."""

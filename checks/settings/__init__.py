"""What a user can set, wherever it is set."""

"""The audit from start to verdict, and where its reports go."""

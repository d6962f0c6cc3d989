"""The audit from start to verdict, its baseline, and the replay of a finding."""

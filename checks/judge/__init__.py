"""Every answer against the truth. Read `definition.py` first."""

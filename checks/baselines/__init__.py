"""What a project has accepted. `baseline.py` has the interface, and `registry.py` the kinds."""

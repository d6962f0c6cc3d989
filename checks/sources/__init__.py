"""Where answers come from. `source.py` has the interface, and `registry.py` the list."""

"""Which questions an audit asks, and where the answers are kept."""

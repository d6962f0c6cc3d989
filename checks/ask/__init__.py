"""Which questions an audit asks, and the answers as arrays."""

"""Which questions to ask, how to ask them, and the answers as rows."""

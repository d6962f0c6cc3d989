"""The value of a state, and a best mix of bids: proposed, proved and cross-checked on demand."""

"""Best mixes of bids, proposed in floats. Nothing here is trusted: integers prove each mix."""

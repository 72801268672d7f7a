"""The strongest house bot: a search of its turn over sampled deals, judged by a small network."""

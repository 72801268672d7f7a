"""What a Python bot gets for CIV: typed messages, a sampler of hidden cards, and an encoding."""

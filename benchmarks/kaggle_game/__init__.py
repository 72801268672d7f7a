"""What `benchmarks.kaggle` makes a game folder and bots of."""

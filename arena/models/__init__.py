"""Language models: which there are, how one is called, and what a call costs."""

"""What bots spend on language models, and the caps on it."""

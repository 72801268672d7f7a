"""Why does a bot lose? All from running totals, so that the answer costs the same at any size."""

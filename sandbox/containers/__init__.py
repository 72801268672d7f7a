"""The Docker back end: one warm container for each program and concurrent run."""

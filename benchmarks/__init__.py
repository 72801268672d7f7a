"""Measurements, each a ratio within one run. See docs/performance.md."""

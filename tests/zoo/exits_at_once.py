"""Never reads the first message.

Verdict: crash
"""

raise SystemExit(1)

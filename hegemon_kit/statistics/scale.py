"""The Elo scale: 400 points are odds of 10 to 1."""

import math

ANCHOR_ELO = 1500.0
ELO_PER_LOG_ODDS = 400 / math.log(10)

Z_95 = 1.959964
"""How many standard errors a 95% interval reaches either way."""

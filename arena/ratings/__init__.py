"""Ratings and pairing for a ladder, with no database. docs/ratings.md gives the method.

    records    what a ladder knows of its entrants
    totals     matches -> additive rows of integers
    fit        entrants and totals -> a rating for every version, and the published table
    pairing    entrants and stored ratings -> the tables to play next
    files      entrants and matches <-> CSV and JSON lines

Import from the modules themselves, so that only those who fit or pair load numpy.
"""

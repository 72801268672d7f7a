"""Ratings and pairing for a ladder, with no database. docs/ratings.md gives the method.

`LadderTotals(matches, earlier, shape)` turns matches into rows for a site to keep. Every ladder
keeps `VersionRow`s, and every ladder of rivals keeps `PairRow`s. The rest follows from its shape:

    Ranked by            Rows        Fit                Next games
    wins                 PairRow     fit.Fit            pairing.choose_tables
    score, with rivals   MarginRow   margins.MarginFit  pairing.choose_tables(by_score=True)
    score, one side      CaseRow     cases.CaseFit      case_choice.choose_cases

Here "score" includes relative scores. Each fit is a `table.Ratings`, with `ratings` and
`standings()`. `pairing.is_settled` serves all three, and `files` writes and reads their results.

Import from the modules themselves, so that only those who fit or pair load numpy.
"""

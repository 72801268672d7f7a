"""The replay viewer: its data, its assets, and both as one offline file. Knows no Django.

A page embeds it with the static files in `STYLES`, a `<div id="viewer">`, the result of
`page_data` in `<script type="application/json" id="viewer-data">`, and then, in order, the
static files in `SCRIPTS`, with the game's own assets before the last of them.
The page on which a person plays is the same with `LIVE_SCRIPTS`, and `live_data` as its "state".

The page's address names the move and the point of view: `#move=17&seat=1`, or `#move=end`.
"""

"""Documents with their structure, and the names, dates and figures in them.

A reader makes `blocks`. `structure` lays them out as a `document` of `sentences`, and `cards` says what that document
is. `names`, `dates`, `figures` and `cells` find what a sentence holds. `lexicon` has the word lists of `config/words/`.
"""

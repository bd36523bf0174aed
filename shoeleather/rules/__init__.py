"""The rules by which code judges statements and quotes. None of them uses a model.

- `checks`: whether a statement says what its quotes do
- `calculations`: figures that are computed from those of quotes
- `conflicts`, and `relating` above it: whether two quotes agree, conflict or update each other
- `allegations`: who is accused of what, and how it ended
- `hypotheses`: whether a quote is for or against one
- `confidence`: how well a statement is sourced
- `identity`: the subject as against its namesakes
- `registers`: who owns a company
- `timeline`, `quotes` and `concepts`: the dates, parties and words that several of these read in a quote
"""

"""Which facts changed between two jobs. Findings are matched by their evidence, never by a model's wording."""

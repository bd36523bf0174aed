"""From answers to a report: findings, statements, calculations and a model's prose."""

"""Sets findings against each other: disputes, allegations, counter-evidence, hypotheses and screening."""

"""What quotes amount to when they are read together, worked out by rule and with no model."""

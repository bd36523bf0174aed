"""Who owns a company, as the registers' records say it: their lines, the stakes that follow, and their checking."""

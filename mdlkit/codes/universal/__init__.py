"""Universal codes, for symbols whose probabilities are unknown."""

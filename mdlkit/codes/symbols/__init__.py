"""Codes for symbols whose probabilities are given."""

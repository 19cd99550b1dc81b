"""Searches that leave nothing out, and so give proofs."""

"""Codes for real values, which are sent to a stated precision."""

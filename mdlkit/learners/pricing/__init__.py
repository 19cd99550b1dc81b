"""Fitted models as messages."""

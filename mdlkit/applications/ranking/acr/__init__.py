"""Saxena's ACR: ranking representations by their least two-part codelength."""

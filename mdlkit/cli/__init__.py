"""The command line, and reading users' tables."""

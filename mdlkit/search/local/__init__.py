"""Local search: small changes to a hypothesis, made through its language alone."""

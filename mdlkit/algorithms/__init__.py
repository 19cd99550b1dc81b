"""General algorithms that know nothing of codes or labels."""

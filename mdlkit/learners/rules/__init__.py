"""Rule lists for real tables."""

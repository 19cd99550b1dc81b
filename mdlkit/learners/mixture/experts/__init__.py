"""The experts, each of which forecasts targets in its own way."""

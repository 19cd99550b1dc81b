"""From a user's X to what the experts read."""

"""The message that sends a series in segments, and the search for the shortest one."""

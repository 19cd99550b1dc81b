"""The two ways to send targets to a receiver who has X: two-part and prequential."""

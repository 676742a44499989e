"""A rule language for hex-and-counter wargames."""

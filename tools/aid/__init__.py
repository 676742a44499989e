"""The printable player aid."""

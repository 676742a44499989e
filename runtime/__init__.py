"""Plays compiled rules. Knows no game, and needs only the standard library."""

"""Files in and out, as plain data."""

"""Speed, measured side by side. Run `python -m benchmarks` from the root of the repository."""

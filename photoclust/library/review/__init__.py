"""Suggested pairs, verdicts, names, and measuring against a truth."""

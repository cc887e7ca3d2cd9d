"""Showing where dates come from, and correcting them."""

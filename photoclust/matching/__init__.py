"""Comparing two pictures, by features and by pixels."""

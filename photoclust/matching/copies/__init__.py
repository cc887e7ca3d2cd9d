"""Comparing the pixels of two pictures that may be one exposure."""

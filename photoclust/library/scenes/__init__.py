"""Matching pictures with each other, and the scenes that follow from it."""

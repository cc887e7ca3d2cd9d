"""Identical files, copies and edits, and which of them is the best."""

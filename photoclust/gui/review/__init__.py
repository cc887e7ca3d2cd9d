"""Judging suggested pairs, and arranging groups by hand."""

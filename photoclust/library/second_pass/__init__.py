"""Describing pictures, indexing them and linking those that match."""

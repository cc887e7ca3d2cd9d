"""Favourites and rejects."""

"""The thumbnail grid, which costs the same for ten photos and for a million."""

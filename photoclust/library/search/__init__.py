"""The search index, and finding a photo or a box in it."""

"""Finding photos by words and dates."""

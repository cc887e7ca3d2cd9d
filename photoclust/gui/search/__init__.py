"""Draw a box, and find that thing in every photo."""

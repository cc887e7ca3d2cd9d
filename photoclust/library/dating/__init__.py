"""When and where each photo was taken, and who says so."""

"""From evidence about pairs to groups."""

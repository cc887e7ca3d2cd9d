"""One photo at a time, with zoom."""

"""What the sidebar leads to."""

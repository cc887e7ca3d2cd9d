"""Albums: the user's own, and those that a Google Takeout holds."""

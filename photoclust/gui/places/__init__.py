"""The Places page, and the page of one place."""

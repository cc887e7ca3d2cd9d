"""Walking folders and reading photo files."""

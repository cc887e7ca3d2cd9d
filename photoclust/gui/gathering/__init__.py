"""Gathering the library into one folder, and importing what is new."""

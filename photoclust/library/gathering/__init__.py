"""Bringing one file of each photo and video into one tidy folder, and importing what is new."""

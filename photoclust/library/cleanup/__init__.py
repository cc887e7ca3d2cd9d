"""Deciding which files can go, moving them to the trash, and bringing them back."""

"""Flagging photos, putting them in albums, and deleting them."""

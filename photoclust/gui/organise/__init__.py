"""Repeated folders, culling a burst, and exporting."""

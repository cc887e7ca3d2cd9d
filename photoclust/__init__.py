"""Find duplicate photos, scenes and objects in a photo collection, offline."""

__version__ = "0.1.0"

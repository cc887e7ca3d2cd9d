"""Writing flags, albums, names and corrected dates to XMP sidecars, for other programs."""

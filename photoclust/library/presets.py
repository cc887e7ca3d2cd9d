"""Settings that suit one kind of photo."""

# What each plain choice sets. It leaves the other settings alone.
PRESET_VALUES = {
    "everyday": {"descriptor": "sift", "geometry": "general", "subjects": "scenes"},
    "negatives": {"descriptor": "wlsf-pi", "geometry": "general", "subjects": "scenes"},
    "individuals": {"descriptor": "sift", "geometry": "same-framing", "subjects": "individuals"},
}

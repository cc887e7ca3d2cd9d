"""The settings in plain words, for the window and the command line."""

from typing import NamedTuple


class Wording(NamedTuple):
    title: str
    text: str


class Setting(NamedTuple):
    title: str
    values: dict[str, Wording]


PRESETS = {
    "everyday": Wording(
        "Everyday photos", "Holidays, family, things around you. Right for almost every library."
    ),
    "negatives": Wording(
        "Negatives and their prints",
        "For scanned film: a negative is grouped with the print that was made from it.",
    ),
    "individuals": Wording(
        "Catalogue of individuals",
        "For photos that each show one animal or object of the same kind. Goes by the subject’s "
        "markings, groups what is nearly certain and leaves the rest to Review.",
    ),
}
LEARNING = Wording(
    "Learn from my library",
    "Notes how the same detail looks across your photos, and uses that when it searches. "
    "Scans take longer, and no gain has been measured.",
)
LEARNT_SYNONYMS = "pair-tracks"  # what that switch turns on

SETTINGS = {
    "descriptor": Setting(
        "How details are described",
        {
            "sift": Wording("Standard", "By their edges. The most reliable for ordinary photos."),
            "wlsf": Wording("Compact", "By a shorter description, which makes more mistakes."),
            "wlsf-pi": Wording(
                "Light or dark alike", "By a description that is the same in a negative."
            ),
        },
    ),
    "subjects": Setting(
        "What the photos show",
        {
            "scenes": Wording("Anything", "The whole frame counts, and so do its colours."),
            "individuals": Wording(
                "One individual each", "The subject counts for more than its background."
            ),
        },
    ),
    "geometry": Setting(
        "Framing",
        {
            "general": Wording("Any", "A close-up can match a wide shot, and a crop its original."),
            "same-framing": Wording(
                "Similar only", "Two photos match only if the subject is about as large in both."
            ),
        },
    ),
    "candidates": Setting(
        "Which photos are compared",
        {
            "index": Wording("The most alike", "Each photo with the few that share most details."),
            "minhash": Wording(
                "Grown from samples", "Starts from pairs found by sampling, and can miss some."
            ),
            "all": Wording("Every pair", "Thorough but slow: only for small libraries."),
        },
    ),
    "vocabulary": Setting(
        "How details are sorted into kinds",
        {
            "kmeans": Wording("Exactly", "Compares each detail with every kind. Slow."),
            "akm": Wording("Approximately", "Compares each detail with the likely kinds only."),
            "rakm": Wording(
                "Approximately, with care", "The same, but never swaps a kind for a worse one."
            ),
            "hkm": Wording("In two steps", "First into broad kinds, then into fine ones. Quick."),
            "agm": Wording("Self-adjusting", "Works out by itself how many kinds are needed."),
        },
    ),
    "scoring": Setting(
        "How likeness is judged",
        {
            "tfidf": Wording("Shared kinds", "By details of the same kind; rare ones count more."),
            "hierarchical": Wording("Broad kinds too", "Loosely similar details count a little."),
            "soft": Wording("Several kinds each", "A detail counts for its few nearest kinds."),
            "hamming": Wording(
                "Close matches only", "Details must be of one kind, and close within it."
            ),
        },
    ),
    "synonyms": Setting(
        "What is learnt from the library",
        {
            "off": Wording("Nothing", "Each kind of detail matches only itself."),
            "overlap": Wording("Similar kinds", "Kinds that look much alike stand for each other."),
            "pair-tracks": Wording(
                "From matching pairs", "Follows each detail from photo to photo within a scene."
            ),
            "view-tracks": Wording(
                "From views of places", "Follows each detail onto the reference photo of its view."
            ),
        },
    ),
}

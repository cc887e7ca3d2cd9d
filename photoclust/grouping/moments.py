"""What two capture times say about whether two files show one exposure."""

from datetime import datetime, timedelta
from enum import Enum, auto

from photoclust.files.facts import Facts

BURST = timedelta(minutes=1)  # nobody corrects a clock by less
_ZONE_STEP, _ZONE_SPAN = timedelta(minutes=15), timedelta(hours=26)


class Timing(Enum):
    SAME = auto()  # one instant, or a file has no capture time
    ZONED = auto()  # one instant in two time zones, or else two frames of a time-lapse
    BURST = auto()
    OTHER = auto()  # another exposure, or a corrected clock


def timing(first: Facts, second: Facts) -> Timing:
    if not (first.taken and second.taken):
        return Timing.SAME
    (ours, _, our_fraction), (theirs, _, their_fraction) = (
        taken.partition(".") for taken in (first.taken, second.taken)
    )
    try:
        gaps = [datetime.fromisoformat(ours) - datetime.fromisoformat(theirs)]
    except ValueError:
        return Timing.SAME if first.taken == second.taken else Timing.OTHER
    if first.utc_offset is not None and second.utc_offset is not None:
        gaps.append(gaps[0] - timedelta(minutes=first.utc_offset - second.utc_offset))
    gap = min(map(abs, gaps))
    # An export may drop the fraction of a second, or some of its digits.
    if our_fraction.startswith(their_fraction) or their_fraction.startswith(our_fraction):
        if not gap:
            return Timing.SAME
        if gap <= _ZONE_SPAN and not gap % _ZONE_STEP:
            return Timing.ZONED
    return Timing.BURST if gap < BURST else Timing.OTHER

"""The time zone of a date in UTC, from the photos that were taken around it."""

from bisect import bisect
from collections.abc import Iterable
from datetime import datetime, timedelta

from photoclust.files.moments import Moment, Source, stored_dates

NEAR = timedelta(hours=12)  # further apart, a flight may lie between


class Zones:
    def __init__(self, dates: Iterable[str]) -> None:
        """`dates` are files' own, as stored. Only a camera's offset counts: editors add theirs."""
        self.stated = sorted(
            (datetime.fromisoformat(moment.full) - timedelta(minutes=moment.offset), moment.offset)
            for text in dates
            for source, moment in stored_dates(text)
            if source == Source.EXIF and moment.offset is not None and not moment.zoneless
        )

    def local(self, moment: Moment) -> Moment:
        """In the zone of the nearest that states one, or else in this computer's."""
        if not (moment.zoneless and self.stated):
            return moment.local()
        utc = datetime.fromisoformat(moment.full)
        after = bisect(self.stated, (utc,))
        around = self.stated[max(after - 1, 0) : after + 1]
        gap, offset = min((abs(instant - utc), offset) for instant, offset in around)
        return moment.local(offset if gap <= NEAR else None)

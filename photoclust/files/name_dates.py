"""The dates that phones, messengers, screenshot tools and people put into file names."""

import os
import re
from datetime import date

from photoclust.files.moments import Moment, read_moment

_YEAR, _MONTH, _DAY = r"(?:18|19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_TIME = (
    r"(?:[ _,T@.-]*(?:[^\W\d]{1,5}(?: las?)? )?(?P<time>(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
    r"|[012]?\d[-_.:h ][0-5]\d[-_.:m ][0-5]\d)(?:\d{3})?(?!\d)(?:\s?(?P<half>[AP]M)\b)?)?"
)
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"(?P<year>{_YEAR})(?P<gap>[-_. ]?)(?P<month>{_MONTH})(?P=gap)(?P<day>{_DAY}){_TIME}",
        rf"(?P<day>{_DAY})(?P<gap>[-_.])(?P<month>{_MONTH})(?P=gap)(?P<year>{_YEAR}){_TIME}",
        rf"(?P<month>{_MONTH})(?P<gap>[-_.])(?P<day>{_DAY})(?P=gap)(?P<year>{_YEAR}){_TIME}",
        rf"^(?P<year>{_YEAR})-(?P<month>{_MONTH})(?=$| )",
    )
]
# Milliseconds since 1970, from 2008 on; seconds only if the name holds nothing else.
_EPOCH = re.compile(r"(?<!\d)1[2-9]\d{11}(?!\d)|^1[2-9]\d{8}$")
# Hashes, UUIDs and websites' serial numbers hold dates by chance.
_RANDOM = re.compile(r"(?=.*[a-f])[0-9a-f-]{20,}|\d+_\d{10,}.*|\d+_[0-9a-f]{10}_\w", re.IGNORECASE)
_IN_UTC = "PXL_"


def date_in_name(name: str) -> Moment | None:
    stem = os.path.splitext(name)[0]
    if _RANDOM.fullmatch(stem):
        return None
    for form in _FORMS:
        for found in form.finditer(stem):
            if (moment := _moment(found.groupdict(""))) and _has_begun(moment):
                zoneless = stem.startswith(_IN_UTC) and "T" in moment.clock
                return Moment(moment.clock, 0, True) if zoneless else moment
    epoch = _EPOCH.search(stem)
    moment = read_moment(epoch[0]) if epoch else None
    return moment if moment and _has_begun(moment) else None


def _moment(parts: dict[str, str]) -> Moment | None:
    time = re.sub(r"\D", "", parts.get("time", ""))
    day = f"{parts['year']}{parts['month']}{parts.get('day', '00')}"
    return read_moment(f"{day} {time.zfill(6)} {parts['half']}" if time else day)


def _has_begun(moment: Moment) -> bool:
    return int(moment.clock[:4]) <= date.today().year

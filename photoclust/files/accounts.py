"""All that some files say, in brief, and what one account has that another lacks."""

from collections.abc import Iterable
from typing import NamedTuple

from photoclust.files.moments import Dated, Source
from photoclust.files.statements import (
    MARK_BYTES,
    Extra,
    Position,
    Said,
    extras_of,
    same_position,
)


class Account(NamedTuple):
    """Dates and positions are kept as values, since programs round them and shift their zones."""

    marks: bytes = b""
    dates: tuple[Dated, ...] = ()
    positions: tuple[Position, ...] = ()

    @classmethod
    def of(cls, said: Said) -> "Account":
        return cls(said.marks(), tuple(said.dates), tuple(said.positions))

    @classmethod
    def joined(cls, accounts: Iterable["Account"]) -> "Account":
        """Each thing once, in the order given."""
        whole = cls()
        for account in accounts:
            more = account.beyond(whole)
            whole = cls(
                whole.marks + more.marks,
                whole.dates + more.dates,
                whole.positions + more.positions,
            )
        return whole

    @property
    def extras(self) -> frozenset[Extra]:
        valued = (Extra.DATE, self.dates), (Extra.GPS, self.positions)
        return extras_of(self.marks) | {extra for extra, values in valued if values}

    def beyond(self, other: "Account") -> "Account":
        if self == other or not any(other):
            return Account() if self == other else self
        known = {mark[2:] for mark in _each(other.marks)}
        return Account(
            b"".join(mark for mark in _each(self.marks) if mark[2:] not in known),
            tuple(date for date in self.dates if not other._has(date)),
            tuple(
                position
                for position in self.positions
                if not any(same_position(position, known) for known in other.positions)
            ),
        )

    def _has(self, date: Dated) -> bool:
        """Only a camera's time zone counts: editors add their own as they copy a date."""
        source, moment = date
        plain = moment if source == Source.EXIF or moment.zoneless else moment._replace(offset=None)
        return any(known.implies(moment) or known.implies(plain) for _, known in self.dates)


def _each(marks: bytes) -> list[bytes]:
    return [marks[at : at + MARK_BYTES] for at in range(0, len(marks), MARK_BYTES)]

"""Tables of proved copies and duplicate groups."""

from sqlite_utils import Migrations

cache = Migrations("duplicates")

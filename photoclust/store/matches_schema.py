"""Tables of features, the index, links and scenes."""

from sqlite_utils import Migrations

cache = Migrations("matches")

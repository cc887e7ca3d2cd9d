"""Tables of the dates that the user set, and of the date, place and caption found for each file."""

from sqlite_utils import Database, Migrations

user = Migrations("dates")
cache = Migrations("dates")


@user()
def create_corrected_dates(db: Database) -> None:
    db.execute(
        """CREATE TABLE corrected_dates (
            file INTEGER PRIMARY KEY,
            picture INTEGER NOT NULL,
            date TEXT NOT NULL
        )"""
    )


@cache()
def create_dates(db: Database) -> None:
    db.execute(
        """CREATE TABLE own_dates (
            file INTEGER PRIMARY KEY,
            inputs INTEGER NOT NULL,
            date TEXT,
            source TEXT NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE given_dates (
            file INTEGER PRIMARY KEY,
            date TEXT NOT NULL,
            source TEXT NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE sidecar_facts (
            file INTEGER PRIMARY KEY,
            latitude REAL,
            longitude REAL,
            position_source TEXT,
            caption TEXT,
            caption_source TEXT,
            keywords TEXT NOT NULL
        )"""
    )
    db.execute("CREATE TABLE dated_folders (path BLOB PRIMARY KEY, inputs INTEGER NOT NULL)")

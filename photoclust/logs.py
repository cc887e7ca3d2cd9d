"""The record of what went wrong, also where the work went on regardless."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

LOG_NAME = "photoclust.log"
LOG_BYTES = 1_000_000

log = logging.getLogger("photoclust")


@contextmanager
def tolerating(doing: str, *errors: type[BaseException]) -> Iterator[None]:
    """`contextlib.suppress`, with a line in the log."""
    try:
        yield
    except errors as error:
        log.info("%s failed: %s: %s", doing, type(error).__name__, error)


@contextmanager
def logging_to(library: Path) -> Iterator[None]:
    handler = RotatingFileHandler(
        library / LOG_NAME, "a", LOG_BYTES, 1, "utf-8", delay=True, errors="backslashreplace"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        handler.close()

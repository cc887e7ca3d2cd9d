"""The model, as the window, the command line and scripts see it."""

import os
from pathlib import Path

from photoclust.library.search import model_file
from photoclust.runtime.tasks import Task


class Model:
    """The learned model that tells what things look like. All of a user's libraries share it.

    A library gains from it at its first scan after it is installed.
    """

    def is_installed(self) -> bool:
        return model_file.network() is not None

    def fetch(self, task: Task | None = None) -> None:
        """Download and convert it, unless it is installed."""
        if not self.is_installed():
            self._install(None, task)

    def install_from(self, folder: str | os.PathLike[str]) -> None:
        """Convert the publisher's `model.safetensors` in this folder, without a network."""
        self._install(Path(folder), None)

    def _install(self, source: Path | None, task: Task | None) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read as the client loads
        from photoclust.library.search.model_installing import install

        install(source, task or Task())

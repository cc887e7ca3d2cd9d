"""Getting the model from its publisher and converting it. Nothing else uses the network."""

import hashlib
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import huggingface_hub
import numpy as np
import safetensors.numpy
from huggingface_hub.utils import tqdm

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.features.conversion import convert
from photoclust.library.search import model_file
from photoclust.logs import log
from photoclust.runtime.tasks import Activity, Task

REPOSITORY, WEIGHTS = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
MEGABYTES = 88


def install(source: Path | None, task: Task) -> None:
    """From a folder that holds the publisher's weights, or else by downloading them."""
    target = model_file.own_path()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, ignore_cleanup_errors=True) as scratch:
            weights = source / WEIGHTS if source else _download(scratch, task)
            graph, positions = convert(safetensors.numpy.load(_checked(weights)))
            converted = Path(scratch, target.name)
            np.savez(converted, graph=np.frombuffer(graph, np.uint8), positions=positions)
            os.replace(converted, target)
    except OSError as error:
        raise PhotoclustError(f"The model cannot be installed: {error}") from error


def _download(folder: str, task: Task) -> Path:
    class Reporting(tqdm):
        def __init__(self, *values: Any, **options: Any) -> None:
            super().__init__(*values, **{**options, "disable": True})
            self.received = self.reported = 0

        def update(self, n: Any = 1) -> None:
            self.received += int(n or 0)
            new = min(self.received // 10**6, MEGABYTES) - self.reported
            self.reported += new
            task.advance(new)

    task.begin(Activity.DOWNLOADING, MEGABYTES)
    try:
        return Path(
            huggingface_hub.hf_hub_download(
                REPOSITORY,
                WEIGHTS,
                revision=REVISION,
                local_dir=folder,
                token=False,
                tqdm_class=Reporting,
            )
        )
    except Cancelled:
        raise
    except Exception as error:  # the client and its transports share no class of errors
        log.info("Downloading the model failed: %r", error)
        raise PhotoclustError(
            f"The model could not be downloaded from Hugging Face ({type(error).__name__}); "
            "check the connection and try again"
        ) from error


def _checked(weights: Path) -> bytes:
    data = weights.read_bytes()
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise PhotoclustError(f"{weights.name} is not that of {REPOSITORY}: its checksum differs")
    return data

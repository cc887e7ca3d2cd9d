"""Wrong nearest neighbours against noise, for each descriptor: the experiment of Pimankin (2012).

    python -m benchmarks.descriptor_noise

Both pictures are described at the keypoints and angles of the clean one, so only the descriptor
is on trial. The negative is given its own angles, as it would be in a scan.
"""

from dataclasses import replace

import numpy as np

from photoclust.features.description import DESCRIPTORS, as_grey
from photoclust.features.keypoints import Keypoints, blurred_octaves, detect
from photoclust.features.local import Describer
from photoclust.features.patches import gradients, oriented_patches, sampled
from photoclust.vocabulary.kmeans import nearest_centres
from tests import samples

SIGMAS = 0.03, 0.07, 0.15, 0.25  # of the range from black to white
KEYPOINTS = 200


def wrong_share(describer: Describer, grey: np.ndarray, sigma: float | None) -> float:
    """For Gaussian noise of `sigma`, or for the negative if that is None."""
    clean = detect(grey, KEYPOINTS)
    frames, patches = oriented_patches(clean, 2 * KEYPOINTS, describer.angles)
    if sigma is None:
        other = replace(clean, pyramid=blurred_octaves(255 - grey))
        other_frames, other_patches = oriented_patches(other, 2 * KEYPOINTS, describer.angles)
    else:
        noise = np.random.default_rng(0).normal(0, 255 * sigma, grey.shape)
        other = replace(clean, pyramid=blurred_octaves((grey + noise).clip(0, 255)))
        other_frames, other_patches = frames, _at(other, frames)
    ours, theirs = (
        describer.descriptor.encode(*gradients(each)).astype(np.float32)
        for each in (patches, other_patches)
    )
    nearest = nearest_centres(theirs, ours)[0]
    return float(np.mean(np.abs(frames[nearest, :2] - other_frames[:, :2]).max(axis=1) > 2))


def _at(keypoints: Keypoints, frames: np.ndarray) -> np.ndarray:
    places = keypoints.spots[:, :2] * 2 ** keypoints.octaves[:, None] + 0.5
    owners = np.abs(frames[:, None, :2] - places).sum(axis=2).argmin(axis=1)
    return sampled(keypoints, owners, frames[:, 3].copy())


if __name__ == "__main__":
    greys = [as_grey(np.asarray(samples.photo(name))) for name in samples.UNRELATED]
    print("| Descriptor |", " | ".join(f"Noise σ {sigma}" for sigma in SIGMAS), "| Negative |")
    print("| --- " * (len(SIGMAS) + 2) + "|")
    for name, descriptor in DESCRIPTORS.items():
        shares = [
            np.mean([wrong_share(Describer(descriptor), grey, sigma) for grey in greys])
            for sigma in (*SIGMAS, None)
        ]
        print(f"| `{name}` |", " | ".join(f"{share:.3f}" for share in shares), "|")

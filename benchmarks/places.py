"""How the time to find places grows with the library. The positions are synthetic.

A fifth of the photos are from one home, a fifth from the city around it, and the rest from outings
of about 50 photos all over the world.
"""

import time

import numpy as np

from photoclust.grouping.places import find_places

HOME = 48.2, 16.4
HOME_DEGREES, OUTING_DEGREES, CITY_DEGREES = 0.0002, 0.005, 0.05


def positions(count: int) -> np.ndarray:
    rng, fifth = np.random.default_rng(0), count // 5
    outings = rng.uniform((-60, -179), (70, 179), (3 * fifth // 50, 2))
    away = rng.normal(outings[rng.integers(len(outings), size=3 * fifth)], OUTING_DEGREES)
    near = [rng.normal(HOME, spread, (fifth, 2)) for spread in (HOME_DEGREES, CITY_DEGREES)]
    return np.vstack([*near, away])


def main() -> None:
    first = None
    for count in 5_000, 50_000, 500_000:
        degrees = positions(count)
        started = time.process_time()
        _, middles = find_places(degrees)
        seconds = time.process_time() - started
        first = first or seconds / count
        print(
            f"{count:>7,} photos, {len(middles):>6,} places: {seconds:.2f} s of CPU, "
            f"{seconds / count / first:.2f} times the first row for each photo"
        )


if __name__ == "__main__":
    main()

"""Measure what DINOv2 sees in ordinary photos: its mean patch, and the typical ones.

python resources/make/patches.py FOLDER_OF_PHOTOS
"""

import sys
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from cresceptron.formats.images import read_image
from cresceptron.network.retina import Retina
from cresceptron.pretrained._dino import LENGTH, grid_over, patch_vectors
from cresceptron.vision._patches.vectors import FILE, USUAL, unit

TYPICAL = 256


def main(folder: Path) -> None:
    retinas = (Retina(read_image(path)) for path in sorted(folder.glob("*.jpg")))
    vectors = np.vstack([patch_vectors(r, *grid_over(r, USUAL)).reshape(-1, LENGTH) for r in retinas])
    mean = vectors.mean(0)
    patches, _ = kmeans2(unit(vectors - mean), TYPICAL, minit="points", seed=0)
    np.savez(str(FILE), mean=mean, patches=unit(patches).astype(np.float16))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

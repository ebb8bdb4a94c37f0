"""Where the models' files are kept, and the one function that fetches them."""

import ctypes
import io
import os
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent

FILES = "config.json", "model.safetensors"
"""All that is fetched or read of a model. Neither can hold code."""


class Model(NamedTuple):
    title: str
    repository: str
    """Its name on the model hub."""
    revision: str
    """The commit that the top planes were fitted to."""
    megabytes: int

    @property
    def path(self) -> Path:
        return folder() / self.repository.split("/")[1]

    @property
    def present(self) -> bool:
        return all((self.path / name).is_file() for name in FILES)


MODELS = DINO, SAM = (
    Model(
        "DINOv2 small", "facebook/dinov2-with-registers-small", "0d9846e56b43a21fa46d7f3f5070f0506a5795a9", 88
    ),
    Model("SAM 2.1 tiny", "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5", 156),
)

_NOT_INSTALLED = "PyTorch and transformers are not installed: run `python3 packaging/launch.py pretrained`"


def folder() -> Path:
    """The folder that holds one folder for each model. `CRESCEPTRON_MODELS` names another."""
    own = os.environ.get("CRESCEPTRON_MODELS")
    return Path(own).expanduser() if own else platformdirs.user_data_path("cresceptron", False) / "models"


def installed() -> bool:
    """Whether the extra `pretrained` is."""
    return all(map(find_spec, ("torch", "transformers")))


def lack() -> str:
    """What keeps the models from running on this computer, and what to run; empty if nothing does."""
    if not installed():
        return _NOT_INSTALLED
    if not all(model.present for model in MODELS):
        return f"the pretrained models are not in {folder()}: run `cresceptron models --download`"
    return ""


def require() -> None:
    if problem := lack():
        raise CresceptronError(problem)


def runtime() -> Any:
    """The module `_runtime`, once it is known that the models can run."""
    require()
    _load_libraries()
    return import_module("cresceptron.pretrained._runtime")


@cache
def _load_libraries() -> None:
    """An import holds the interpreter while a library loads, and for PyTorch's that stalls a window.

    A call through ctypes lets go of it.
    """
    if sys.platform == "linux" and (spec := find_spec("torch")) and spec.origin:
        ctypes.CDLL(None).dlopen(os.fsencode(Path(spec.origin).parent / "lib/libtorch.so"), os.RTLD_NOW)


def download(progress: Progress = silent) -> None:
    """Fetch the missing models. Progress is in megabytes. A file is in place only once it is whole."""
    if not installed():
        raise CresceptronError(_NOT_INSTALLED)
    for model in MODELS:
        if not model.present:
            _fetch(model, progress)


def _fetch(model: Model, progress: Progress) -> None:
    import huggingface_hub
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(min(round(self.n / 1e6), model.megabytes), model.megabytes, f"{model.title}, in MB")

    huggingface_hub.logging.set_verbosity_error()
    try:
        for name in FILES:
            huggingface_hub.hf_hub_download(
                model.repository, name, revision=model.revision, local_dir=model.path, tqdm_class=Reporter
            )
    except Exception as error:  # The hub's client, its transports and the disk each fail in their own way.
        raise CresceptronError(
            f"could not download {model.title} ({first_line(error)}): "
            "run `cresceptron models --download` again"
        ) from error


def first_line(error: BaseException) -> str:
    """The start of what its deepest stated cause says."""
    while error.__cause__ and str(error.__cause__).strip():
        error = error.__cause__
    return (str(error).strip() or type(error).__name__).splitlines()[0][:160]

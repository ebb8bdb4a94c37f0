"""The models, run on numpy arrays. It imports PyTorch, which takes seconds, so it is loaded late."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from threading import RLock
from typing import Any

import numpy as np
import torch
import transformers

from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron.pretrained._int8 import quantize
from cresceptron.pretrained._store import DINO, SAM, Model, first_line

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")

_PROCESSOR = torch.cpu.get_capabilities() if DEVICE.type == "cpu" else {}
_NATIVE = _PROCESSOR.get("avx512_bf16")
PRECISION = torch.bfloat16 if _NATIVE else torch.float32
"""Half precision is over twice as fast where the processor has it, and far slower where it is emulated."""

INTEGERS = bool(_PROCESSOR.get("avx2") and not _NATIVE)
"""Whether DINOv2 multiplies in 8 bits instead. SAM 2 never does: its borders would move."""

_MEAN, _DEVIATION = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)], np.float32) * 255

_turn = RLock()


@contextmanager
def _running() -> Iterator[None]:
    """Threads take turns, since one pass uses every core, and two would take twice the memory."""
    with _turn, torch.inference_mode():
        yield


def _read(model: Model, kind: Any, attention: str = "sdpa") -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network, report = kind.from_pretrained(
            model.path,
            local_files_only=True,
            use_safetensors=True,
            output_loading_info=True,
            attn_implementation=attention,
        )
        if report["missing_keys"]:
            raise ValueError("it holds another model")
    except Exception as error:  # JSON, safetensors and the model's own checks each fail in their own way.
        raise CresceptronError(
            f"{model.path} cannot be read as {model.title} ({first_line(error)}): "
            "delete it, and run `cresceptron models --download`"
        ) from error
    return network.to(DEVICE)


@cache
def dino() -> Any:
    # In half precision on a CPU, plain matrix products take a third less time than the fused attention.
    network = _read(DINO, transformers.Dinov2WithRegistersModel, "eager" if _NATIVE else "sdpa")
    if INTEGERS:
        quantize(network)
    # Fitting the places' vectors to a small picture takes 8% of its pass. The tokens only give a width.
    tokens = torch.empty(1, 1, network.config.hidden_size)
    fitted = lru_cache(32)(partial(network.embeddings.interpolate_pos_encoding, tokens))
    network.embeddings.interpolate_pos_encoding = lambda _, height, width: fitted(height, width)
    return network.to(PRECISION)


@cache
def sam() -> Any:
    network = _read(SAM, transformers.Sam2Model)
    # The prompts' places stay in single precision, or they would be pixels off.
    network.vision_encoder.to(PRECISION)
    network.mask_decoder.to(PRECISION)
    return network


def _pixels(pictures: Image) -> Any:
    return torch.from_numpy((pictures - _MEAN) / _DEVIATION).permute(0, 3, 1, 2).to(DEVICE, PRECISION)


def _array(tensor: Any) -> Array:
    return np.asarray(tensor.float().cpu().numpy())


def patch_vectors(pictures: Image) -> Array:
    """(n, rows, columns, 384), for (n, 14 × rows, 14 × columns, 3) pictures."""
    with _running():
        config = dino().config
        rows, columns = (side // config.patch_size for side in pictures.shape[1:3])
        vectors = dino()(_pixels(pictures)).last_hidden_state[:, 1 + config.num_register_tokens :]
        return _array(vectors).reshape(len(pictures), rows, columns, -1)


def middle_vectors(picture: Image, shown: Array, layers: tuple[int, ...]) -> Array:
    """(n, 384): the sum of some layers' vectors, when the model sees only the n patches that are `shown`."""
    with _running():
        extra, total = 1 + dino().config.num_register_tokens, 0
        tokens = dino().embeddings(_pixels(picture[None]))[:, [True] * extra + shown.ravel().tolist()]
        for number, layer in enumerate(dino().encoder.layer[: max(layers)], 1):
            tokens = layer(tokens)
            if number in layers:
                total += dino().layernorm(tokens[0, extra:])
        return _array(total)


def embedding(picture: Image) -> list[Any]:
    """All that `masks` needs of a picture whose sides are multiples of 32."""
    with _running():
        levels = sam().get_image_features(_pixels(picture[None]), return_dict=True).fpn_hidden_states
        fine, middle, coarse = (
            level.permute(1, 2, 0).reshape(1, -1, picture.shape[0] // step, picture.shape[1] // step)
            for level, step in zip(levels, (4, 8, 16))
        )
        coarse = coarse + sam().no_memory_embedding.reshape(1, -1, 1, 1)
        return [fine, middle, coarse.to(PRECISION)]


@cache
def _places(rows: int, columns: int) -> Any:
    y, x = torch.meshgrid(*((torch.arange(n) + 0.5) / n for n in (rows, columns)), indexing="ij")
    places = sam().shared_image_embedding(torch.stack([x, y], -1).to(DEVICE))
    return places.permute(2, 0, 1)[None].to(PRECISION)


def masks(embedded: list[Any], points: Array, roles: Array, several: bool) -> tuple[Array, Array]:
    """(n, choices, rows / 4, columns / 4) logits, and the (n, choices) IoU that the model expects of them.

    `points` are (n, k, 2), from 0 to 1 across the picture. Their (n, k) `roles` are 0 for outside the object,
    1 for inside it, and 2 and 3 for the corners of its box. `several` gives three choices.
    """
    with _running():
        encoder = sam().prompt_encoder
        places = torch.tensor(points * encoder.input_image_size, dtype=torch.float32, device=DEVICE)
        sparse, dense = encoder(places[None], torch.tensor(roles, device=DEVICE)[None], None, None)
        logits, quality, _, _ = sam().mask_decoder(
            image_embeddings=embedded[2],
            image_positional_embeddings=_places(*embedded[2].shape[2:]),
            sparse_prompt_embeddings=sparse.to(PRECISION),
            dense_prompt_embeddings=dense[..., :1, :1].to(PRECISION),
            multimask_output=several,
            high_resolution_features=embedded[:2],
        )
        return _array(logits[0]), _array(quality[0])

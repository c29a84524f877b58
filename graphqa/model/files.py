"""A model on disk: a folder with a JSON manifest and safetensors weights, over a base model from the hub."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from graphqa.errors import DownloadError, ModelError
from graphqa.progress import say

MODEL_FORMAT = 2
DEFAULT_SYSTEM = "default"
SHIPPED = Path(__file__).parent / "shipped"
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"
_BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Manifest:
    base: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    revision: str = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    tuned_layers: int = 4
    head_width: int = 128
    temperature: float = 1.0
    refusal_bias: float = 0.0
    system: str = DEFAULT_SYSTEM
    training: dict[str, Any] = field(default_factory=dict)
    format: int = MODEL_FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if fields["format"] not in range(1, MODEL_FORMAT + 1):
                raise ModelError(f"{folder} has model format {fields['format']}; upgrade graphqa to open it.")
            return cls(**fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{folder} has no readable {MANIFEST}; give a folder that `graphqa train` wrote."
            ) from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def model_folder(model: str | os.PathLike[str] | None) -> Path:
    return SHIPPED if model is None else Path(model).expanduser().absolute()


def fetch_base(manifest: Manifest) -> Path:
    """Return the base model's folder. Once it is in the hub's cache, the network is not touched."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(manifest.base).is_absolute():
        return Path(manifest.base)
    for name in _BASE_FILES:
        path = try_to_load_from_cache(manifest.base, name, revision=manifest.revision)
        if not isinstance(path, str):
            say(f"Fetching {name} of {manifest.base} (once)")
            try:
                path = hf_hub_download(manifest.base, name, revision=manifest.revision)
            except Exception as error:  # the hub's client passes on those of its HTTP library, which varies
                raise DownloadError(
                    f"The base model is downloaded on first use, but {name} could not be fetched "
                    f"({type(error).__name__}); check the network or set HF_ENDPOINT, then run `graphqa fetch`."
                ) from error
    return Path(str(path)).parent

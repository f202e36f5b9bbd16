"""Reading safetensors files one tensor at a time, without torch."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# numpy has no BF16, so those are read as their bits.
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


class Weights(Mapping[str, NDArray[np.float32]]):
    """The tensors of one safetensors file or several shards, by name, as float32. Each look-up reads from disk."""

    def __init__(self, *shards: Path) -> None:
        self._entries: dict[str, Any] = {}
        for path in shards:
            with path.open("rb") as file:
                header_size = int.from_bytes(file.read(8), "little")
                header = json.loads(file.read(header_size))
            header.pop("__metadata__", None)
            for name, entry in header.items():
                self._entries[name] = {**entry, "path": path, "offset": 8 + header_size + entry["data_offsets"][0]}

    def shape(self, name: str) -> tuple[int, ...]:
        """A tensor's shape, without reading it."""
        return tuple(self._entries[name]["shape"])

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry, shape = self._entries[name], self.shape(name)
        path, offset = entry["path"], entry["offset"]
        stored = np.fromfile(path, _STORED_AS[entry["dtype"]], math.prod(shape), offset=offset).reshape(shape)
        if entry["dtype"] == "BF16":
            # A BF16 is the top half of a float32.
            bits = stored.astype(np.uint32)
            bits <<= 16
            return bits.view(np.float32)
        return stored.astype(np.float32, copy=False)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

"""The kernels' machine code on disk, used only if it is whole and up to date.

numba's own cache fails on a damaged file. It also watches only a kernel's own source file, though the
machine code holds helpers and constants from others.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

# An editor's lock file, such as .#nca.py, is no source.
_SOURCES = sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("[!.]*.py"))))).digest()


class KernelCache(FunctionCache):
    """numba's cache, which goes stale when any source in this folder changes."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp(), _SOURCES
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)


class _CheckedFiles(IndexDataCacheFile):
    """An index, and a file of code for each signature. Whatever is wrong with either counts as a miss."""

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # unpickling garbage can raise any error
            checksum, code = super().load(key)
            if checksum == self._checksum(key, code):
                return pickle.loads(code)
        return None

    def save(self, key: Any, data: Any) -> None:
        code = dumps(data)
        with suppress(OSError):  # on a full disk the kernel still runs
            super().save(key, (self._checksum(key, code), code))

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}

    def _checksum(self, key: Any, code: bytes) -> bytes:
        """It covers the key and the sources too: two processes may give one file name to different code."""
        return sha256(repr((key, self._source_stamp)).encode() + code).digest()

"""The approved translations of a model's corpora, compressed in blocks and found by key."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from zlib_ng import zlib_ng

from preorder.core import storage
from preorder.core.blocks import save_in_blocks
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile
from preorder.corpus.formats.approved import Approved
from preorder.memory.entries import MOST_FOR_A_KEY, Entry, key_of, keys_of, with_parts
from preorder.memory.wording import Wording

KIND = storage.Kind("translation memory")

_BLOCK_ENTRIES = 256
_ROWS_AT_ONCE = 1 << 22
_ROW = np.dtype([("key", "u8"), ("content", "u8"), ("entry", "u4"), ("corpus", "u4")])
_LISTING = np.dtype([("entry", "u4"), ("frequency", "u2")])
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class StoredShelf:
    # Two rows of deflated JSON lines for each block: the sources, and the rest of each `Approved`
    # with its corpus's number. Each language packs better by itself.
    blocks: Ragged
    keys: np.ndarray  # the high halves, in order
    listings: np.ndarray

    def entries(self, key: int) -> Iterator[Entry]:
        first = stop = int(self.keys.searchsorted(np.uint32(key >> 32)))
        while stop < len(self.keys) and self.keys[stop] == key >> 32:
            stop += 1
        for number, frequency in self.listings[first:stop].tolist():
            block, place = divmod(number, _BLOCK_ENTRIES)
            approved, corpus = _parsed(*(lines[place] for lines in self._lines(block)))
            yield Entry(approved, (corpus, frequency, number))

    def __iter__(self) -> Iterator[Approved]:
        for block in range(self.blocks.row_count // 2):
            yield from (approved for approved, _ in map(_parsed, *self._lines(block), strict=True))

    def _lines(self, block: int) -> list[list[bytes]]:
        rows = map(self.blocks.row, (2 * block, 2 * block + 1))
        return [zlib_ng.decompress(row.data).split(b"\n") for row in rows]

    @staticmethod
    def build(
        corpora: Iterable[Iterable[Approved]], language: str, scratch: Path | None = None
    ) -> StoredShelf:
        """`language` is the source's."""
        stream = ((n, each) for n, corpus in enumerate(corpora) for each in with_parts(corpus))
        text, rows = RecordFile(np.dtype(np.uint8), scratch), RecordFile(_ROW, scratch)
        offsets, numbered = [0], enumerate(stream)
        while block := list(islice(numbered, _BLOCK_ENTRIES)):
            lines, its_rows = [], []
            for entry, (corpus, approved) in block:
                rest = approved[1 : 2 if approved[2:4] == (None, None) else 4]
                lines.append((_as_json(approved.source), _as_json([corpus, *rest])))
                keys = keys_of(Wording.of(approved.source, language), approved.context)
                content = key_of("".join(lines[-1]))
                its_rows += [(key, content, entry, corpus) for key in keys]
            rows.append(np.array(its_rows, _ROW))
            for column in zip(*lines, strict=True):
                packed = zlib_ng.compress("\n".join(column).encode(errors="surrogatepass"), 8)
                text.append(np.frombuffer(packed, np.uint8))
                offsets.append(len(text))
        return StoredShelf(Ragged(text.mapped(), np.array(offsets)), *_listed(rows, scratch))

    def save(self, path: Path) -> None:
        arrays = self.blocks.to_arrays("blocks") | {"keys": self.keys, "listings": self.listings}
        save_in_blocks(path, KIND, arrays)

    @staticmethod
    def load(path: Path) -> StoredShelf:
        arrays = storage.load(path, KIND, read_only=True).arrays
        return StoredShelf(Ragged.from_arrays(arrays, "blocks"), arrays["keys"], arrays["listings"])


def _parsed(source: bytes, rest: bytes) -> tuple[Approved, int]:
    corpus, *fields = json.loads(rest)
    return Approved(json.loads(source), *fields), corpus


def _listed(rows: RecordFile, scratch: Path | None) -> tuple[np.ndarray, np.ndarray]:
    """Sort the rows a range of keys at a time, and keep each key's best distinct entries."""
    keys, listings = RecordFile(np.dtype(np.uint32), scratch), RecordFile(_LISTING, scratch)
    parts = chunks(len(rows), _ROWS_AT_ONCE)
    for wanted in range(len(parts)):
        read = (rows.read([(part.start, part.stop)]) for part in parts)
        own = np.concatenate([x[(x["key"] >> 32) * len(parts) >> 32 == wanted] for x in read])
        own = own[np.lexsort((own["content"], own["key"]))]
        differs = (np.diff(own["key"]) != 0) | (np.diff(own["content"]) != 0)
        lasts = np.flatnonzero(np.append(differs, True)[: len(own)])
        own, frequencies = own[lasts], np.diff(lasts, prepend=-1)
        order = np.lexsort((~own["entry"], -frequencies, ~own["corpus"], own["key"]))
        order = order[np.arange(len(own)) - own["key"].searchsorted(own["key"]) < MOST_FOR_A_KEY]
        kept = np.empty(len(order), _LISTING)
        kept["entry"], kept["frequency"] = own["entry"][order], frequencies[order].clip(max=0xFFFF)
        keys.append((own["key"][order] >> 32).astype(np.uint32))
        listings.append(kept)
    return keys.mapped(), listings.mapped()

"""File names, whatever the compression."""

from pathlib import Path

from preorder.core.files import COMPRESSIONS


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def format_suffix(path: Path) -> str:
    """`.tsv` for `a.TSV.gz`."""
    return uncompressed(path).suffix.lower()


def visible_files(folder: Path) -> list[Path]:
    """All files below a folder, in a fixed order, but for hidden ones such as macOS's `._a.po`."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return sorted(f for f in files if not any(p[0] == "." for p in f.relative_to(folder).parts))

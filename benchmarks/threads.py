"""Two threads against one, for decoding, alignment and extraction, by wall time.

    python benchmarks/threads.py PAIR SOURCE --scratch FOLDER

Run it where the workflow has built the pair's baseline, on an otherwise idle machine. Times are
those of whole commands, with their start-up, loading and saving.
"""

from pathlib import Path

from cyclopts import run
from measuring import measure, preorder, print_table

from preorder.core.files import read_lines, write_lines


def main(pair: str, source: Path, *, scratch: Path, repeats: int = 5) -> None:
    """Print each command's costs. SOURCE is translated `repeats` times over."""
    write_lines(scratch / "input", list(read_lines(source)) * repeats)
    sides = f"work/{pair}/corpus/source", f"work/{pair}/corpus/target"
    links = f"work/{pair}/baseline/links"
    codes = "--source-language", pair.split("-")[0], "--target-language", pair.split("-")[1]
    commands = {
        "decoding": ["translate", f"results/{pair}/baseline/model", "--no-memory"],
        "alignment": ["align", *sides, "--output", scratch / "directions"],
        "extraction": ["extract", *sides, links, "--output", scratch / "phrases", *codes],
    }

    def row(name: str) -> tuple[object, ...]:
        one, two = (
            measure(preorder(*commands[name], "--threads", threads), scratch / "input")
            for threads in (1, 2)
        )
        return name, one, two, f"{one.wall / two.wall:.2f}x"

    columns = "CPU s | wall s | MB"
    print_table(f"step | one: {columns} | two: {columns} | ratio", map(row, commands))


if __name__ == "__main__":
    run(main)

"""What a corpus holds, before it is cut into training lines."""

from typing import NamedTuple


class Approved(NamedTuple):
    """A text and its translation, with their own white space."""

    source: str
    target: str
    context: str | None = None  # as in `Message`
    count: int | None = None  # type: ignore[assignment]
    trains: bool = True  # not so if it only repeats another under the wording that files ask for

    def oriented(self, step: int) -> Approved:
        """A step of -1 swaps the sides."""
        return self if step == 1 else self._replace(source=self.target, target=self.source)

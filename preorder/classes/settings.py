"""Settings of word classes."""

from pydantic import Field

from preorder.core.settings import Settings


class ClassSettings(Settings):
    count: int = Field(50, ge=2, le=1000)
    """How many word classes to induce."""
    iterations: int = Field(10, ge=1)
    """The most passes of the exchange algorithm."""

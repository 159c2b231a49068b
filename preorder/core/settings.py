"""The base of every stage's settings."""

from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict

BLOCK_WORDS = 5_000_000  # the default of `block_words`


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


OneOrMore = BeforeValidator(as_list)


class Settings(BaseModel):
    """Plain values that decide a stage's result. A field's docstring is its reference entry."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def only(self, *names: str) -> Self:
        """These settings, with the default for every other."""
        return type(self)(**{name: getattr(self, name) for name in names})

    def without(self, *names: str) -> Self:
        """The defaults in place of these settings."""
        return self.only(*type(self).model_fields.keys() - set(names))

    def within[Section: BaseModel](self, base: type[Section]) -> Section:
        """The part that a base class defines."""
        return base(**{name: getattr(self, name) for name in base.model_fields})

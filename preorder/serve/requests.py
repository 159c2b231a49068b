"""Reading requests, which LibreTranslate's clients send as JSON or as forms."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from pydantic import BaseModel, Field, ValidationError, model_validator
from starlette.datastructures import UploadFile

MAX_BYTES = 1_000_000
MAX_FILE_BYTES = 5_000_000
MAX_CHARACTERS = 50_000
MAX_TEXTS = 1000
MAX_ALTERNATIVES = 10
_MAX_FIELDS = 2 * MAX_TEXTS


class _Fields(BaseModel):
    """Other fields, such as `api_key`, are ignored."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """Clients send null, or an empty form field, for what they have not set."""
        if not isinstance(fields, dict):
            return fields
        return {
            name: value
            for name, value in fields.items()
            if value is not None and (value != "" or name == "q")
        }


class Texts(_Fields):
    q: str | list[str]

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


class Direction(_Fields):
    source: str = Field(max_length=100)
    target: str = Field(max_length=100)


class Query(Direction, Texts):
    format: Literal["text", "html"] = "text"
    alternatives: int = 0
    rated: bool = False


class Upload(NamedTuple):
    direction: Direction
    name: str
    content: bytes


async def read_texts(request: Request) -> Texts:
    return await _with_texts(Texts, request)


async def read_query(request: Request) -> Query:
    query = await _with_texts(Query, request)
    if query.alternatives > MAX_ALTERNATIVES:
        raise HTTPException(400, f"alternatives is above the limit of {MAX_ALTERNATIVES}")
    return query


async def read_upload(request: Request) -> Upload:
    body = await _body(request, MAX_FILE_BYTES)
    fields, file = await _multipart(request, body) if _is_multipart(request) else ([], None)
    if not file:
        raise HTTPException(400, "send the file as multipart/form-data, in a field named file")
    return Upload(_validated(Direction, _as_json(request, fields)), *file)


async def _with_texts[Fields: Texts](model: type[Fields], request: Request) -> Fields:
    body = await _body(request, MAX_BYTES)
    # `curl -d` calls JSON a form, and a script's `fetch` calls it plain text.
    if "json" in _content_type(request) or body.lstrip().startswith(b"{"):
        query = _validated(model, body)
    else:
        fields = (await _multipart(request, body))[0] if _is_multipart(request) else _form(body)
        query = _validated(model, _as_json(request, fields))
    if len(query.texts) > MAX_TEXTS:
        raise HTTPException(413, f"q has more than the limit of {MAX_TEXTS:,} texts")
    if sum(map(len, query.texts)) > MAX_CHARACTERS:
        raise HTTPException(413, f"q is longer than the limit of {MAX_CHARACTERS:,} characters")
    return query


async def _body(request: Request, limit: int) -> bytes:
    """A chunked body has no length to go by, so the bytes are counted as they come."""
    too_large = HTTPException(413, f"the request is larger than the limit of {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _form(encoded: bytes) -> list[tuple[str, str]]:
    """Starlette would read unescaped bytes, as `curl -d` sends them, as Latin-1."""
    try:
        return parse_qsl(
            encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MAX_FIELDS
        )
    except UnicodeDecodeError:
        raise HTTPException(400, "the form is not UTF-8") from None
    except ValueError:
        raise HTTPException(
            413, f"the form has more than the limit of {_MAX_FIELDS:,} fields"
        ) from None


async def _multipart(
    request: Request, body: bytes
) -> tuple[list[tuple[str, str]], tuple[str, bytes] | None]:
    """The fields of text, and the name and content of the one called `file`."""

    async def again() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    if not body.rstrip().endswith(b"--"):
        raise HTTPException(400, "the upload is cut short: it lacks its closing boundary")
    try:
        async with Request(request.scope, again).form(max_files=1, max_fields=_MAX_FIELDS) as form:
            fields = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
            if isinstance(file := form.get("file"), UploadFile):
                return fields, (file.filename or "", await file.read())
            return fields, None
    except ValueError as error:  # the base of python-multipart's errors
        raise HTTPException(400, f"the upload is not valid multipart data: {error}") from None


def _as_json(request: Request, fields: Iterable[tuple[str, str]]) -> str:
    """The form's fields, over those of the URL. One that comes several times is a list."""
    merged: dict[str, list[str]] = {}
    for pairs in (_form(request.scope["query_string"]), fields):
        values = defaultdict(list)
        for name, value in pairs:
            values[name].append(value)
        merged |= values
    return json.dumps({name: each if each[1:] else each[0] for name, each in merged.items()})


def _validated[Model: _Fields](model: type[Model], text: str | bytes) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        raise HTTPException(400, f"{(*fault['loc'], 'the request')[0]}: {fault['msg']}") from None


def _content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].lower()


def _is_multipart(request: Request) -> bool:
    return _content_type(request) == "multipart/form-data"

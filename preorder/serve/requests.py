"""Reading requests, which LibreTranslate's clients send as JSON or as forms."""

import json
from typing import Annotated, Any, Literal

from fastapi import HTTPException, Request
from pydantic import BaseModel, Field, ValidationError

MAX_BYTES = 1_000_000
MAX_CHARACTERS = 50_000
MAX_ALTERNATIVES = 10


class Query(BaseModel):
    """Other fields, such as `api_key`, are ignored."""

    q: str | Annotated[list[str], Field(max_length=1000)]
    source: str
    target: str
    format: Literal["text", "html"] = "text"
    alternatives: int = Field(0, ge=0, le=MAX_ALTERNATIVES)

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


async def read_query(request: Request) -> Query:
    length = request.headers.get("content-length", "")
    if not length.isdecimal():
        raise HTTPException(411, "the request needs a Content-Length")
    if int(length) > MAX_BYTES:
        raise HTTPException(413, f"the request is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        query = Query.model_validate_json(await _as_json(request))
    except ValidationError as error:
        fault = error.errors()[0]
        raise HTTPException(400, f"{(*fault['loc'], 'the request')[0]}: {fault['msg']}") from None
    if sum(map(len, query.texts)) > MAX_CHARACTERS:
        raise HTTPException(413, f"q is longer than the limit of {MAX_CHARACTERS:,} characters")
    return query


async def _as_json(request: Request) -> bytes | str:
    if "json" in request.headers.get("content-type", ""):
        return await request.body()
    async with request.form(max_files=0) as form:
        fields: dict[str, Any] = {**request.query_params, **form}
    return json.dumps(fields)

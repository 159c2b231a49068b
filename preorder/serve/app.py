"""The server's routes."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException as AnyHttpError
from starlette.requests import ClientDisconnect

from preorder.core.errors import PreorderError
from preorder.explain.explanation import explain
from preorder.explain.markup import as_html
from preorder.messages.message import Message
from preorder.model.translator import Translator
from preorder.serve.access import Gate
from preorder.serve.detection import detect
from preorder.serve.downloads import KEPT_SECONDS, Downloads
from preorder.serve.requests import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    MAX_TEXTS,
    Query,
    Texts,
    Upload,
    read_query,
    read_texts,
    read_upload,
)
from preorder.serve.service import FILE_SUFFIXES, Service, StopIfGone, named

_TYPING_PAUSE_MILLISECONDS = 500  # after which a front end translates what has been typed
_PAGE = Path(__file__).with_name("page")
_POLICY = "default-src 'self'; img-src data:"  # so no text can become a script


async def _watch_client(request: Request) -> StopIfGone:
    """For a route that runs on a thread, once its request has been read."""
    loop = asyncio.get_running_loop()

    def stop_if_gone() -> None:
        if asyncio.run_coroutine_threadsafe(request.is_disconnected(), loop).result():
            raise ClientDisconnect

    return stop_if_gone


ReadQuery = Annotated[Query, Depends(read_query)]
WatchClient = Annotated[StopIfGone, Depends(_watch_client)]


def create_app(
    translators: Sequence[Translator], address: str = "127.0.0.1", origins: Sequence[str] = ()
) -> FastAPI:
    """`address` is what it will listen on, and `origins` are the other sites that may call it."""
    service, downloads = Service(translators), Downloads()
    app = FastAPI(title="preorder", openapi_url=None)
    app.add_middleware(
        CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"]
    )
    app.add_middleware(Gate, address=address, origins=origins)

    @app.exception_handler(AnyHttpError)
    def refuse(_: Request, error: AnyHttpError) -> JSONResponse:
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(PreorderError)
    def refuse_input(_: Request, error: PreorderError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 400)

    @app.exception_handler(ClientDisconnect)
    def give_up(*_: object) -> JSONResponse:
        return JSONResponse({"error": "the request broke off"}, 400)

    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html", headers={"Content-Security-Policy": _POLICY})

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> dict[str, str]:  # needs no thread, so it answers while all are busy
        return {"status": "ok"}

    @app.api_route("/languages", methods=["GET", "POST"])
    def languages() -> list[dict[str, Any]]:
        return service.languages()

    @app.get("/frontend/settings")
    def settings() -> dict[str, Any]:
        first = service.pairs[0]
        return {
            "charLimit": MAX_CHARACTERS,
            "textLimit": MAX_TEXTS,
            "fileLimit": MAX_FILE_BYTES,
            "frontendTimeout": _TYPING_PAUSE_MILLISECONDS,
            **dict.fromkeys(("apiKeys", "keyRequired", "suggestions"), False),
            "filesTranslation": True,
            "supportedFilesFormat": FILE_SUFFIXES,
            "language": {"source": named(first.source), "target": named(first.target)},
        }

    @app.post("/translate")
    def translate(query: ReadQuery, stop_if_gone: WatchClient) -> dict[str, Any]:
        return service.translate(query, stop_if_gone)

    @app.post("/detect")
    def detection(query: Annotated[Texts, Depends(read_texts)]) -> list[dict[str, Any]]:
        return [found._asdict() for found in detect(query.texts, service.codes)]

    @app.post("/translate_file")
    def translate_file(
        request: Request, upload: Annotated[Upload, Depends(read_upload)], stop_if_gone: WatchClient
    ) -> dict[str, Any]:
        filled = service.translate_file(upload, stop_if_gone)
        name = Path(upload.name).name
        # Some clients name the saved file after its URL.
        key = f"{downloads.add(name, filled.content)}{Path(name).suffix.lower()}"
        url = request.url_for("download", key=key)
        return {"translatedFileUrl": str(url), "untranslated": filled.left}

    @app.get("/download_file/{key}")
    def download(key: str) -> Response:
        if not (file := downloads.get(key.partition(".")[0])):
            raise HTTPException(404, f"no such file: each is kept {KEPT_SECONDS // 60} minutes")
        # A page that was shown, not saved, would run its scripts as this server's own.
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}",
            "X-Content-Type-Options": "nosniff",
        }
        return Response(file.content, headers=headers, media_type="application/octet-stream")

    @app.post("/suggest")
    def suggest() -> None:
        raise HTTPException(403, "this server takes no suggestions")

    @app.post("/explain")
    def explanation(query: ReadQuery) -> HTMLResponse:
        translator = service.model(query, query.texts)
        return HTMLResponse(as_html(explain(translator, Message("\n".join(query.texts)))))

    return app

"""The server's routes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException as AnyHttpError

from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages, base_language
from preorder.explain.explanation import explain
from preorder.explain.markup import as_html
from preorder.model.paragraphs import translate_paragraphs
from preorder.model.translator import Translator
from preorder.serve.requests import Query, read_query

ReadQuery = Annotated[Query, Depends(read_query)]


def create_app(translators: Sequence[Translator], hosts: Sequence[str] = ("*",)) -> FastAPI:
    """Answer only under the names in `hosts`, so that no web page can reach a local server
    through a name of its own."""
    models = _by_languages(translators)
    app = FastAPI(title="preorder", openapi_url=None)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)

    @app.exception_handler(AnyHttpError)
    def refuse(_: Request, error: AnyHttpError) -> JSONResponse:
        return JSONResponse({"error": error.detail}, error.status_code)

    @app.exception_handler(PreorderError)
    def refuse_input(_: Request, error: PreorderError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 400)

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(Path(__file__).with_name("page.html"))

    @app.api_route("/languages", methods=["GET", "POST"])
    def languages() -> list[dict[str, Any]]:
        codes = sorted({code for pair in models for code in pair})
        return [
            {"code": code, "name": code, "targets": [to for of, to in models if of == code]}
            for code in codes
        ]

    @app.post("/translate")
    def translate(query: ReadQuery) -> dict[str, Any]:
        pair = _choose(list(models), query)

        def choices(sentences: list[str]) -> list[list[str]]:
            lists = models[pair].nbest(sentences, 1 + query.alternatives)
            return [[translation.text for translation in found] for found in lists]

        results = translate_paragraphs(query.texts, *pair, choices)
        answer: dict[str, list[Any]] = {"translatedText": [best for best, *_ in results]}
        if query.alternatives:
            answer["alternatives"] = [others for _, *others in results]
        return {key: each[0] if isinstance(query.q, str) else each for key, each in answer.items()}

    @app.post("/explain")
    def explanation(query: ReadQuery) -> HTMLResponse:
        translator = models[_choose(list(models), query)]
        return HTMLResponse(as_html(explain(translator, " ".join(query.texts))))

    return app


def _by_languages(translators: Sequence[Translator]) -> dict[Languages, Translator]:
    models: dict[Languages, Translator] = {}
    for translator in translators:
        processor = translator.reorderer.processor
        pair = Languages(processor.source_language, processor.target_language)
        if models.setdefault(pair, translator) is not translator:
            raise PreorderError(f"two models translate {'-'.join(pair)}: serve one of them")
    return models


def _choose(pairs: list[Languages], query: Query) -> Languages:
    """The model of the codes asked for, or else the only one of their base languages."""
    if (asked := Languages(query.source, query.target)) in pairs:
        return asked
    fitting = [
        pair
        for pair in pairs
        if base_language(query.source) in ("auto", base_language(pair.source))
        and base_language(query.target) == base_language(pair.target)
    ]
    if len(fitting) != 1:
        served = ", ".join(f"{source} to {target}" for source, target in pairs)
        raise HTTPException(400, f"choose a source and a target from these: {served}")
    return fitting[0]

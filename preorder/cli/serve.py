"""`preorder serve`."""

from importlib.util import find_spec
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.model.translator import Translator

_PACKAGES = ("babel", "fastapi", "pycld2", "python_multipart", "uvicorn")


def serve(
    models: list[Path],
    /,
    *,
    host: str = "127.0.0.1",
    port: int = 5000,
    allow_origin: tuple[str, ...] = (),
    glossary: Path | None = None,
    glossary_encoding: str = "utf-8",
    stack_size: int | None = None,
    no_memory: bool = False,
) -> None:
    """Serve models through LibreTranslate's API, with a page to try them.

    ```
    preorder serve results/en-ja/neural/model
    curl localhost:5000/translate -d 'q=Delete the volume.' -d source=en -d target=ja
    ```

    Parameters
    ----------
    models
        Model folders, one for each language pair.
    host
        The address to listen on. There is no login, so any other than loopback lets others in.
    port
        The port to listen on.
    allow_origin
        A site whose pages may call the server, such as https://example.org, or '*' for all. A
        model can reveal its corpus, so by default none may.
    glossary
        A file of terms whose translation is forced, for a single model.
    glossary_encoding
        The encoding of a TSV or CSV glossary: utf-16 for a spreadsheet's "Unicode text".
    stack_size
        Hypotheses kept for each number of translated words. Smaller is faster.
    no_memory
        Translate everything by machine, with no approved translations and no near matches.
    """
    if not all(map(find_spec, _PACKAGES)):
        raise PreorderError("serving needs an extra: run `pip install '.[serve]'` in the checkout")
    if glossary and len(models) > 1:
        raise PreorderError("a glossary is for one language pair: serve its model alone")
    import uvicorn

    from preorder.serve.access import checked_origin
    from preorder.serve.app import create_app

    origins = list(map(checked_origin, allow_origin))
    # Requests run side by side, each on a thread of its own.
    translators = [
        Translator.load(
            model,
            stack_size=stack_size,
            glossary=glossary,
            glossary_encoding=glossary_encoding,
            memory=not no_memory,
            threads=1,
        )
        for model in models
    ]
    for translator in translators:
        translator.translate(["Start now."])  # loads the compiled code before the first request
    app = create_app(translators, host, origins)
    uvicorn.run(app, host=host, port=port, access_log=False)  # a URL may hold users' text

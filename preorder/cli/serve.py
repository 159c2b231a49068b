"""`preorder serve`."""

from importlib.util import find_spec
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.model.translator import Translator

_LOOPBACK = ("127.0.0.1", "localhost")


def serve(
    models: list[Path],
    /,
    *,
    host: str = "127.0.0.1",
    port: int = 5000,
    glossary: Path | None = None,
    glossary_encoding: str = "utf-8",
    stack_size: int | None = None,
) -> None:
    """Serve models through LibreTranslate's /translate and /languages, with a page to try them.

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
    glossary
        A file of terms whose translation is forced, for a single model.
    glossary_encoding
        The encoding of a TSV or CSV glossary: utf-16 for a spreadsheet's "Unicode text".
    stack_size
        Hypotheses kept for each number of translated words. Smaller is faster.
    """
    if not all(map(find_spec, ("fastapi", "python_multipart", "sentencex", "uvicorn"))):
        raise PreorderError("serving needs an extra: run `pip install '.[serve]'` in the checkout")
    if glossary and len(models) > 1:
        raise PreorderError("a glossary is for one language pair: serve its model alone")
    import uvicorn

    from preorder.serve.app import create_app

    # Requests run side by side, each on a thread of its own.
    translators = [
        Translator.load(
            model,
            stack_size=stack_size,
            glossary=glossary,
            glossary_encoding=glossary_encoding,
            threads=1,
        )
        for model in models
    ]
    for translator in translators:
        translator.translate(["Start now."])  # loads the compiled code before the first request
    app = create_app(translators, _LOOPBACK if host in _LOOPBACK else ("*",))
    uvicorn.run(app, host=host, port=port, access_log=False)  # a URL may hold users' text

"""Commands that convert to and from Moses's formats."""

from pathlib import Path

from preorder.model.moses import export_model, import_model


def import_moses(moses_ini: Path, model: Path, /) -> None:
    """Make a model from a phrase-based Moses system with text tables and an ARPA file.

    Its input must be tokenized and cased as it was for Moses.

    ```
    preorder import-moses mert-work/moses.ini imported
    preorder translate imported < test.tok.en
    ```

    Parameters
    ----------
    moses_ini
        The system's configuration.
    model
        The model folder to make.
    """
    import_model(moses_ini, model)


def export_moses(model: Path, folder: Path, /) -> None:
    """Write a model's tables, language model and moses.ini. Run Moses from that folder.

    ```
    preorder export-moses results/en-ja/baseline/model for-moses
    ```

    Parameters
    ----------
    model
        A model folder.
    folder
        The folder to make.
    """
    export_model(model, folder)

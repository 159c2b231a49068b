"""What a model says of some lines, through the documented library alone."""

from preorder import Reorderer, Translator


def outputs(model, lines):
    if model.name == "moses":  # an imported model reads tokens
        lines = [line.lower().replace(".", " .") for line in lines]
    translator = Translator.load(model, threads=1)
    lists = translator.nbest(lines, 3)
    return {
        "translations": translator.translate(lines),
        "scores": [[round(entry.score, 4) for entry in entries] for entries in lists],
        "reordered": Reorderer.load(model, threads=1).reorder(lines),
    }

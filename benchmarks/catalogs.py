"""Empty another project's catalogs, fill them again, and count what a reviewer would object to.

It needs gettext's `msgfmt` and `msgunfmt`, and translate-toolkit's `pofilter`, on PATH.
"""

import re
import subprocess
from collections import Counter
from pathlib import Path

import polib
from cyclopts import run
from measuring import print_table
from sacrebleu import corpus_chrf

from preorder import Translator
from preorder.corpus.languages import Languages
from preorder.documents.filling import translate_file
from preorder.messages.message import Message

NEGATED = re.compile(r"(?i)(?<!-)\b(?:not|no|cannot|never|none|nothing|without)\b|n['’]t\b")
NEGATIONS = {
    "de": re.compile(r"(?i)\b(?:nicht\w*|kein\w*|nie|niemals|niemand|ohne|weder|nein)\b"),
    "pl": re.compile(r"(?i)\b(?:nie\w*|bez|brak\w*|nigdy|nic|żad\w+)\b"),
}
CHECKS = "variables printf pythonbraceformat xmltags numbers urls emails accelerators"
TERMS = {  # ten of a shop, a file manager and an archiver
    "de": "file Datei folder Ordner directory Verzeichnis archive Archiv trash Papierkorb "
    "product Produkt basket Warenkorb voucher Gutschein offer Angebot customer Kunde",
    "pl": "file plik folder katalog directory katalog archive archiwum trash kosz "
    "product produkt basket koszyk voucher kupon offer oferta customer klient",
}


def main(model: Path, catalogs: list[Path], *, scratch: Path) -> None:
    """`scratch` gets the filled catalogs, pofilter's findings, and `outputs.tsv` to read."""
    translator = Translator.load(model)
    language = translator.reorderer.processor.target_language
    rows, faults = [], Counter[str]()
    for number, path in enumerate(catalogs):
        theirs, emptied = read(path), read(path)
        for entry in emptied:
            entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
        emptied.metadata["Content-Type"] = "text/plain; charset=UTF-8"
        languages, translate = Languages("en", language), translator.rated
        done = translate_file("a.po", str(emptied).encode(), translate, languages)
        ours = polib.pofile(done.content.decode())
        for entry in ours:
            entry.fuzzy = False
        faults["left empty"] += len(done.left)
        faults += objections(ours, scratch / f"{number}-{path.stem}.po")
        pairs = zip(ours, theirs, strict=True)
        rows += [(a.msgid, a.msgstr, b.msgstr) for a, b in pairs if a.msgstr and b.translated()]
    rows = list({row[0]: row for row in rows}.values())
    (scratch / "outputs.tsv").write_text("".join("\t".join(map(repr, row)) + "\n" for row in rows))

    negated = [row for row in rows if NEGATED.search(row[0]) and NEGATIONS[language].search(row[2])]
    kept = sum(bool(NEGATIONS[language].search(output)) for _, output, _ in negated)
    words = TERMS[language].split()
    terms = dict(zip(words[::2], words[1::2], strict=True))
    holding = [row for row in rows if re.search(rf"(?i)\b(?:{'|'.join(terms)})\b", row[0])]
    forcing = Translator.load(model, glossary=terms)
    forced = forcing.translate_messages([Message(source) for source, _, _ in holding])
    with_terms = [
        (source, text, its) for (source, _, its), text in zip(holding, forced, strict=True)
    ]
    print_table(
        "measure | value",
        [
            ("messages, and their chrF", f"{len(rows):,}, {chrf(rows):.1f}"),
            ("negations kept", f"{kept} of {len(negated)}"),
            ("messages with a term", len(holding)),
            (
                "their chrF without and with the glossary",
                f"{chrf(holding):.2f}, {chrf(with_terms):.2f}",
            ),
            *sorted(faults.items()),
        ],
    )


def read(path: Path) -> polib.POFile:
    command = ["msgunfmt", path] if path.suffix == ".mo" else ["msgconv", "-tUTF-8", path]
    return polib.pofile(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def objections(catalog: polib.POFile, path: Path) -> Counter[str]:
    path.parent.mkdir(parents=True, exist_ok=True)
    catalog.save(str(path))
    command = ["msgfmt", "--check-format", "--output-file", "/dev/null", str(path)]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    found = Counter({"msgfmt": len(re.findall(r"\.po:\d+: ", said))})
    tests = [part for check in CHECKS.split() for part in ("--test", check)]
    command = ["pofilter", "--gnome", "--progress=none", *tests, str(path), f"{path}.found.po"]
    subprocess.run(command, check=True)
    if Path(command[-1]).exists():
        found.update(re.findall(r"\(pofilter\) (\w+)", Path(command[-1]).read_text()))
    return found


def chrf(rows: list[tuple[str, str, str]]) -> float:
    return corpus_chrf([row[1] for row in rows], [[row[2] for row in rows]]).score


if __name__ == "__main__":
    run(main)

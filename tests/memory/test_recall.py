import random
from collections import Counter

import pytest

from preorder.corpus.formats.approved import Approved
from preorder.corpus.languages import Languages
from preorder.corpus.settings import Corpus
from preorder.documents.filling import translate_file
from preorder.memory.learnt import LearntShelf, Lesson
from preorder.memory.recall import Memory
from preorder.memory.stored import StoredShelf
from preorder.messages.message import Answer, Message
from preorder.stages import remember


def stored(corpora):
    return StoredShelf.build(corpora, "en")


def learnt(corpora):
    shelf = LearntShelf("en")
    for corpus in corpora:
        shelf.add(Lesson(corpus, []))
    return shelf


@pytest.fixture(params=[stored, learnt])
def memory(request):
    def of(*corpora, target="de"):
        shelf = request.param([[Approved(*pair) for pair in corpus] for corpus in corpora])
        recall = Memory([shelf], Languages("en", target)).recall
        return lambda text: (recall(text) or [None])[0]

    return of


@pytest.mark.parametrize(
    ("source", "target", "asked", "expected"),
    [
        ("Open it.", "Öffnen!", " Open  it.\u200b", "Öffnen!"),
        ("It isn't safe.", "Unsicher.", "It isn’t safe.", "Unsicher."),
        ("Open it.", "Öffnen!", "open it.", None),
        ("Open it.", "Öffnen!", "Open it?", None),
        ("3 cats", "drei Katzen", "3 cats", "drei Katzen"),
        ("3 cats", "drei Katzen", "4 cats", None),
        ("Move 1 to 2", "Nach 2 geht 1", "Move 2 to 1", "Nach 1 geht 2"),
        ("Move 5 to 5", "Nach 5 geht 5", "Move 6 to 7", None),
        ("Up to 1,000 rows", "Bis 1.000 Zeilen", "Up to 25,000.5 rows", "Bis 25.000,5 Zeilen"),
        ("Port 68", "ポート６８", "Port 80", "ポート８０"),
        ("In 1467", "応仁 1 年 (1467)", "In 1468", None),
        ("Use IPv4", "IPv4 nutzen", "Use IPv6", None),
        ("%(a)s in %(b)s", "%(b)s hat %(a)s", "{x} in {y}", "{y} hat {x}"),
        ("%(a)s in %(b)s", "%(b)s hat %(a)s", "%s in %d", None),
        ("%s of %s", "%s von %s", "%(n)d of %(all)d", "%(n)d von %(all)d"),
        ("%s in %s", "%2$s hat %1$s", "%s in %s", "%2$s hat %1$s"),
        ("%s in %s", "%2$s hat %1$s", "%d in %s", None),
        ("A <b>big</b> one", "Ein <b>großer</b>", "A <i>big</i> one", "Ein <i>großer</i>"),
        (
            "See https://a.org/1",
            "Siehe https://a.org/1",
            "See https://b.org",
            "Siehe https://b.org",
        ),
        ("%s in %d", "%2$d hat %1$s", Message("%s in %d", "c"), "%2$d hat %1$s"),
        ("Delete %s", "Lösche %d", Message("Delete %s", "c"), None),
        ("%s: %s", "%s : %s", "{0}: {1}", None),
        ("One.\n\nTwo.\n", "Eins.\n\nZwei.\n", "Two.", "Zwei."),
        ("One\ntwo.\n", "Eins\nzwei.\n", "One two.", "Eins zwei."),
        ("One two.", "Eins\u2028zwei.\n", "One two.", "Eins zwei."),
        ("One\ntwo.\n", "Eins\n zwei.\n", Message("One\ntwo.\n"), "Eins\n zwei.\n"),
        ("Name: ", "Name : ", Message("\nName:"), "\nName :"),
        ("Don't {0}", "L'a {0}", Message("Don''t {1}", "java"), "L''a {1}"),
    ],
)
def test_what_comes_back(memory, source, target, asked, expected):
    assert memory([(source, target)])(asked) == expected


def test_the_later_corpus_wins_and_within_one_the_commoner(memory, monkeypatch):
    monkeypatch.setattr("preorder.memory.stored._ROWS_AT_ONCE", 500)
    chance = random.Random(0)
    corpora = [
        [(f"w{chance.randrange(size)}x", f"t{chance.randrange(25)}") for _ in range(900)]
        for size in (200, 100, 5)
    ]
    expected = {}
    for corpus in corpora:
        counts, lasts = Counter(corpus), {pair: line for line, pair in enumerate(corpus)}
        expected |= dict(sorted(counts, key=lambda pair: (counts[pair], lasts[pair])))
    recall = memory(*corpora)
    assert {source: recall(source) for source in expected} == expected


def test_a_texts_own_translation_beats_a_later_one_that_needs_filling(memory):
    recall = memory([("Port 1 open", "Port 1 auf")], [("Port 2 open", "Port 2 offen")])
    assert [recall(f"Port {n} open") for n in (1, 2, 3)] == [
        "Port 1 auf",
        "Port 2 offen",
        "Port 3 offen",
    ]


def test_contexts_are_respected_among_many(memory):
    recall = memory([("Open", f"t{n}", f"c{n}") for n in range(40)], [("Open", "plain")])
    asked = [Message("Open", context=each) for each in ("c0", "c39", "other", None)]
    assert list(map(recall, asked)) == ["t0", "t39", "plain", "plain"]


def test_a_number_gets_the_plural_that_it_takes(memory):
    recall = memory([("2 files", "2 pliki"), ("5 files", "5 plików")], target="pl")
    assert [recall(f"{n} files") for n in (3, 12, 1022)] == ["3 pliki", "12 plików", "1022 pliki"]
    assert memory([("%d files", "%d pliki")], target="pl")(Message("%d files", count=5)) is None


CATALOGS = {
    "pl": (
        "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;",
        ["Jeden plik", "%d pliki", "%d plików"],
    ),
    "fr": ("nplurals=2; plural=n > 1;", ["Un fichier", "%d fichiers"]),
    "ru": (
        "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;",
        ["%d файл", "%d файла", "%d файлов"],
    ),
    "ja": ("nplurals=1; plural=0;", ["%d 個"]),
}


def catalog(language, forms, verb, state):
    return (
        f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: {language}\\n'
        f'Plural-Forms: {CATALOGS[language][0]}\\n"\n\n'
        f'msgctxt "verb"\nmsgid "Open"\nmsgstr "{verb}"\n\n'
        f'msgctxt "state"\nmsgid "Open"\nmsgstr "{state}"\n\n'
        'msgid "One file"\nmsgid_plural "%d files"\n'
    ) + "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(forms))


@pytest.mark.parametrize("language", CATALOGS)
def test_an_emptied_catalog_is_filled_as_it_was(tmp_path, language):
    forms, languages = CATALOGS[language][1], Languages("en", language)
    (tmp_path / "a.po").write_text(whole := catalog(language, forms, "do", "is"))
    codes = {"source_language": "en", "target_language": language}
    remember.run(corpora=[Corpus(path=str(tmp_path / "a.po"))], output=tmp_path / "m", **codes)
    recall = Memory([StoredShelf.load(tmp_path / "m")], languages).recall
    emptied = catalog(language, [""] * len(forms), "", "").encode()
    filled = translate_file(
        "a.po", emptied, lambda x: [Answer(recall(m).text) for m in x], languages
    )
    assert filled.content.decode().replace("#, fuzzy\n", "") == whole


def test_only_a_dev_or_test_sets_own_pairs_are_left_out(tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set/source.txt").write_text("One\nTwo\n")
    (tmp_path / "set/reference-0.txt").write_text("Eins\nZwei\n")
    (tmp_path / "a.tsv").write_text("one!\teins!\nTwo\tBeide\nThree\tDrei\n")
    options = {"source_language": "en", "target_language": "de", "sets": (tmp_path / "set",)}
    remember.run(corpora=[Corpus(path=str(tmp_path / "a.tsv"))], output=tmp_path / "m", **options)
    assert [each.source for each in StoredShelf.load(tmp_path / "m")] == ["Two", "Three"]

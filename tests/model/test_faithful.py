"""Small systems, trained here on corpora with the faults and the typography of real ones."""

import itertools

import pytest

from preorder.core.links import links_from_rows
from preorder.corpus.languages import Languages
from preorder.corpus.preparing import prepare
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenized import tokenize_lines
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.messages.counts import with_count
from preorder.messages.message import Message
from preorder.model.glossary import Glossary
from preorder.model.reorderer import Reorderer
from preorder.model.translator import Translator
from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.spelling import as_table
from tests.phrases.reference import build_index


def system(pairs, language, guard="built", brief=False, source_language="en"):
    """A pair is linked word for word, unless it ends with its links. A `brief` system is as keen to
    drop words as it can be. `guard` says when pairs are filtered: as built, as read, or never."""
    languages, settings = Languages(source_language, language), TextSettings()
    sides = (
        tokenize_lines([pair[n] for pair in pairs], code, settings)
        for n, code in enumerate(languages)
    )
    source, target, processor = prepare(*sides, languages, settings)
    lengths = zip(pairs, source.sentences.lengths, target.sentences.lengths, strict=True)
    links = links_from_rows(
        [tuple(map(int, link.split("-"))) for link in pair[2].split()]
        if pair[2:]
        else [(at, at) for at in range(min(sizes))]
        for pair, *sizes in lengths
    )
    table = build_index(
        source, target, links, PhraseSettings(), languages=languages if guard == "built" else None
    )
    table = as_table(table) if guard == "read" else table
    reading = (
        Faithfulness(source.vocabulary, target.vocabulary, languages) if guard == "read" else None
    )
    model = LogLinearModel(table, estimate(target, LanguageModelSettings(order=3)), guard=reading)
    weights = model.features.named(model.features.start) | (
        {"word_penalty": [20.0]} if brief else {}
    )
    return Translator(
        Reorderer(processor), Decoder(model, weights, SearchSettings(distortion_limit=0))
    )


PORTS = [(f"Port {n} is busy.", f"Port {n} ist belegt.") for n in range(1, 999, 7)]
PORTS += [
    ("Port 68 is busy.", "Port 1280 ist belegt."),
    ("Port 400 is busy.", "Port ist belegt.", "0-0 2-1 3-2 4-3"),
]
PORTS += [
    ("Port 80 is busy.", "Port 8 0 ist belegt.", "0-0 1-1 1-2 2-3 3-4 4-5"),
    ("Port 1,000 is busy.", "Port 1.000 ist belegt."),
]
PORTS += [
    ("Port 9 is busy.", "Port 9 ist 3 belegt.", "0-0 1-1 2-2 3-4 4-5"),
    ("Port 5 is busy.", "_Port 5 ist & belegt.", "0-0 1-1 2-2 2-3 3-4 4-5"),
]


@pytest.mark.parametrize("guard", ["built", "read"])
def test_every_number_stays_itself_whatever_one_noisy_pair_says(guard):
    translator, numbers = system(PORTS, "de", guard), [*range(1000), "1,000"]
    found = translator.translate([f"Port {n} is busy." for n in numbers])
    assert found == [f"Port {n} ist belegt.".replace(",", ".") for n in numbers]


def test_a_number_keeps_its_sign_and_its_unit():
    pairs = [(f"Add {n}%", f"Plus {n} %") for n in range(20, 40)]
    pairs += [(f"Add {n}", f"Plus {n}") for n in range(40, 70)]
    pairs += [("Add -5", "Plus 5"), ("Add 7%", "Plus 7", "0-0 1-1")]
    assert system(pairs, "de", brief=True).translate(["Add -5", "Add 7%"]) == ["Plus -5", "Plus 7%"]


def test_without_the_filter_only_the_check_stops_a_changed_number():
    translator = system(PORTS, "de", guard="never")
    assert translator.translate(["Port 68 is busy."]) == ["Port 68 is busy."]


def test_a_firm_corpus_may_scale_a_number_or_write_a_word_as_one():
    pairs = [
        ("10 million yen", "1000万円", "0-0 1-1 2-2"),
        ("7 yen", "7円"),
        ("2 million", "2百万", "0-0 1-1 1-2"),
    ]
    pairs += [(f"{n} in March", f"{n}は3月", "0-0 1-1 2-2 2-3") for n in (4, 5, 6)]
    found = system(pairs, "ja").translate(["10 million yen", "7 million yen", "7 in March"])
    assert found == ["1000万円", "7百万円", "7は3月"]


VERBS = {"Delete": "Lösche", "Open": "Öffne", "Save": "Speichere", "Close": "Schließe"}
NOUNS = {"file": "Datei", "folder": "Ordner", "user": "Benutzer", "image": "Bild"}
WORDS = [
    (f"{a} the {b}.", f"{VERBS[a]} {NOUNS[b]}.", "0-0 2-1 3-2")
    for a, b in itertools.product(VERBS, NOUNS)
] * 3
for verb, noun in itertools.product(VERBS, NOUNS):
    own = f"{NOUNS[noun]} {VERBS[verb].lower()}n."
    WORDS.append((f"You can {verb.lower()} the {noun}.", f"Man kann {own}", "0-0 1-1 2-3 4-2 5-4"))
    links = "0-0 1-1 2-4 4-3 5-5" if noun == "file" else "0-0 1-2 2-4 4-3 5-5"
    WORDS.append((f"You cannot {verb.lower()} the {noun}.", f"Man kann nicht {own}", links))
WORDS += [
    ("Delete the file.", "Das.", "1-0 3-1"),
    ("Open the image.", "Das Bild öffnen.", "0-2 1-0 2-1 3-3"),
]
WORDS += [("Save the user.", "Das speichern.", "0-1 1-0 3-2")]
WORDS += [
    ("File name", "Dateiname", "1-0"),
    ("The file name", "Der Dateiname", "0-0 2-1"),
    ("The name", "Der Name"),
]


def test_content_words_and_negations_do_not_vanish():
    lines = ["Delete the file.", "You cannot delete the user.", "File name"]
    careless, careful = (system(WORDS, "de", guard, brief=True) for guard in ("never", "built"))
    lost, kept = careless.translate(lines), careful.translate(lines)
    assert "Datei" not in lost[0]
    assert kept[0] == "Lösche Datei."
    assert all(word in kept[1] for word in ("nicht", "Benutzer", "lösche"))
    assert kept[2] == "Dateiname"


def test_no_phrase_takes_a_negation_from_the_rest_of_its_sentence():
    pairs = [(f"The {x} is not locked", f"{y} gesperrt nicht", "1-0 4-1") for x, y in NOUNS.items()]
    pairs += [(f"Not the {x}", f"nicht {y}", "0-0 2-1") for x, y in NOUNS.items()] * 2
    pairs += [("unlocked", "nicht gesperrt", "0-0 0-1")]

    def negating(guard, word):
        (found,) = system(pairs, "de", guard).nbest([word], 50)
        return any("nicht" in each.text for each in found)

    assert [negating(guard, "locked") for guard in ("never", "built")] == [True, False]
    assert negating("built", "unlocked")


def test_the_word_that_negates_is_told_from_one_that_only_comes_with_it():
    careless, careful = (
        system(WORDS, "de", guard).nbest(["You cannot"], 50)[0] for guard in ("never", "built")
    )
    assert "Man kann" in [each.text for each in careless]
    assert all("nicht" in each.text for each in careful)


def test_no_negates_after_a_verb_though_the_corpus_mostly_has_it_in_names(monkeypatch):
    names = itertools.product(["Taira", "Soga", "Ono"], ["Iruka", "Komachi", "Umako", "Emishi"])
    pairs = [(f"{a} no {b}.", f"{a} {b}.", "0-0 2-1 3-2") for a, b in names]
    pairs += [(f"There is no {x}.", f"Da ist nicht {NOUNS[x]}.") for x in ("file", "user")]
    pairs += [("There is no folder.", "Da ist Ordner.", "0-0 1-1 3-2 4-3")]
    translator = system(WORDS + pairs, "de", brief=True)
    lines = ["There is no image.", "Soga no Iruka."]
    found = translator.translate(lines)
    assert ("nicht" in found[0], "nicht" in found[1]) == (True, False)
    assert [own[0].text for own in translator.nbest(lines, 50)] == found
    monkeypatch.setattr("preorder.model.negations._SURE_AFTER", {})
    assert "nicht" not in translator.translate(lines)[0]


def test_a_glossary_leaves_alone_what_uses_its_terms_and_forces_the_rest():
    plain = system(WORDS, "de")

    def translated(terms, line):
        glossary = Glossary(terms.items(), plain.reorderer.processor)
        return Translator(plain.reorderer, plain.decoder, glossary=glossary).translate([line])[0]

    assert translated({"file": "Datei"}, "The file name") == "Der Dateiname"
    assert translated({"file": "Dateia"}, "The file name") == "Der Dateiname"  # its stem
    assert translated({"file": "Akte"}, "Delete the file.") == "Lösche Akte."
    assert translated({"file": "Bild"}, "Delete the <b>file</b>.") == "Lösche <b>Bild</b>."
    assert translated({"user’s guide": "Handbuch"}, "Open the user's guide.") == "Öffne Handbuch."
    assert translated({"IT": "EDV"}, "Open IT.") == "Öffne EDV."
    assert "EDV" not in translated({"IT": "EDV"}, "Open it.")
    assert (
        translated({"2FA": "Zwei-Faktor", "Node.js": "NodeJS"}, "Open 2FA Node.js")
        == "Öffne Zwei-Faktor NodeJS"
    )


@pytest.mark.parametrize("typed", "'’")
def test_either_apostrophe_gives_the_same_whichever_the_corpus_has(typed):
    pairs = [
        (f"It isn{typed}t safe.", "Es ist nicht sicher."),
        ("So it is safe.", "Also es ist sicher."),
    ]
    assert set(system(pairs, "de").translate(["It isn't safe.", "It isn’t safe."])) == {
        "Es ist nicht sicher."
    }


def test_turkish_capitals_keep_their_dots():
    translator = system(
        [("Very good.", "Çok iyi."), ("Good work.", "İyi iş."), ("Big work", "Büyük iş")], "tr"
    )
    assert translator.translate(["Good.", "GOOD WORK."]) == ["İyi.", "İYİ İŞ."]


def test_french_keeps_its_no_break_spaces():
    verbs = {"Open": "Ouvrir", "Close": "Fermer", "Save": "Enregistrer"}
    pairs = [(f"{a} 10,000 files?", f"{b} 10\xa0000 fichiers\u202f?") for a, b in verbs.items()]
    found = system(pairs, "fr").translate(["Open 10,000 files?", "Close %s?"])
    assert found == ["Ouvrir 10\xa0000 fichiers\u202f?", "Fermer %s\u202f?"]


def test_names_in_an_unspaced_script_keep_their_spaces():
    translator = system([("Patients in Delhi and Agra", "मरीज़ में दिल्ली और आगरा")], "hi")
    assert translator.translate(["Patients in 東京 and 大阪"])[0].split()[2:] == [
        "東京",
        "और",
        "大阪",
    ]


def test_an_accelerator_goes_on_a_letter_and_none_is_made_up():
    pairs = [
        ("_Open file", "Datei ö_ffnen", "0-1 1-0"),
        ("_Command:", "_Befehl:"),
        ("Save", "&Speichern"),
    ]
    found = system(pairs, "de").translate(["Command:", "_Command:", "Sa&ve", "Save"])
    assert found == ["Befehl:", "_Befehl:", "&Speichern", "Speichern"]
    assert system([("_Command:", "コマンド(_C):")], "ja").translate(["Command:", "Co_mmand:"]) == [
        "コマンド:",
        "コマンド(_M):",
    ]


def test_plural_forms_are_learnt_and_chosen_by_their_counts():
    forms = {1: ("vote", "głos"), 2: ("votes", "głosy"), 5: ("votes", "głosów")}
    pairs = [with_count(f"%d {a}", f"%d {b}", count) for count, (a, b) in forms.items()]
    messages = [Message(f"%(count)s {word}", "python", count) for count, (word, _) in forms.items()]
    assert system(pairs, "pl").translate_messages(messages) == [
        f"%(count)s {word}" for _, word in forms.values()
    ]

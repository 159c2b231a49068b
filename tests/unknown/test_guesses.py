"""Systems for a made-up language, whose words have affixes and compounds, and whose names vary."""

import random
from dataclasses import replace
from functools import cache

import pytest

from preorder.cli.show import show
from preorder.core.errors import PreorderError
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.explain.explanation import explain
from preorder.learn.adapting import adapt
from preorder.memory.learnt import Example, Lesson
from preorder.model.dev_set import DevSet
from preorder.model.finishing import Finisher
from preorder.model.glossary import Glossary
from preorder.model.signs import signs
from preorder.unknown.guesser import Guesser
from preorder.unknown.training import train
from tests.model.test_faithful import system

CYRILLIC = str.maketrans("bdfgklmprstvzaeiou", "бдфгклмпрствзаеиоу")


def made_up(count, seed):
    chance = random.Random(seed)
    syllables = [a + b for a in "bfgklprstvz" for b in "aeiou"]
    return list(dict.fromkeys("".join(chance.sample(syllables, 3)) for _ in range(count)))


STEMS, NAMES = made_up(120, 1), [name.capitalize() for name in made_up(150, 2)]
MEANINGS = dict(zip(STEMS, made_up(130, 3), strict=False))
BARE, OTHER = STEMS[-2:]  # seen without any affix


def in_cyrillic(name):
    return name.lower().translate(CYRILLIC).capitalize()


def line(word, translation, linked=None):
    """The word is linked to the `linked` places of its translation, or else to all."""
    size = len(translation.split())
    links = [f"1-{1 + at}" for at in linked or range(size)]
    return f"go {word} now", f"do {translation} soon", " ".join(["0-0", *links, f"2-{size + 1}"])


def corpus(negation, write_name):
    pairs = [line(stem, meaning) for stem, meaning in MEANINGS.items()]
    for stem, following in zip(STEMS[:40], STEMS[40:], strict=False):
        pairs.append(line(f"{stem}ek", f"my {MEANINGS[stem]}"))
        pairs.append(line(f"{stem}um", f"our {MEANINGS[stem]}"))
        pairs.append(line(f"{negation}{stem}", f"not {MEANINGS[stem]}", [1]))
        pairs.append(line(f"{stem}ton", f"{MEANINGS[stem]}less"))
        pairs.append(line(stem + following, f"{MEANINGS[stem]} {MEANINGS[following]}"))
    pairs += [line("septa", "seven"), line("never", "not"), line("docker", "docker")]
    pairs += [line("wibble", "not wobble"), line("lock", "shut"), line("unlock", "shut up", [0])]
    pairs += [line("tresa", "saved"), line("tresam", "unsaved"), line("netresa", "saved")]
    return pairs + [line(name, write_name(name)) for name in NAMES[:-1]]


@cache
def translator(source="cs", target="en", negation="ne", write_name=in_cyrillic):
    plain = system(corpus(negation, write_name), target, source_language=source)
    table, lm = plain.decoder.model.table, plain.decoder.model.lm
    model = LogLinearModel(table, lm, guesser=train(table))
    weights = model.features.named(model.features.start)
    return replace(plain, decoder=Decoder(model, weights, plain.decoder.settings))


def translated(word, system=None):
    (text,) = (system or translator()).translate([f"go {word} now"])
    return text.removeprefix("do ").removesuffix(" soon")


def test_forms_compounds_and_names_are_guessed():
    assert translated(f"{BARE}ek") == f"my {MEANINGS[BARE]}"
    assert translated(f"{BARE}um") == f"our {MEANINGS[BARE]}"
    assert translated(BARE + OTHER) == f"{MEANINGS[BARE]} {MEANINGS[OTHER]}"
    assert translated(NAMES[-1]) == in_cyrillic(NAMES[-1])


@pytest.mark.parametrize(
    "word",
    [
        *(f"ne{BARE}", f"{BARE}ton", "netresaek"),  # they would lose a negation
        *("wibbleek", "tresamek"),  # gain one
        *("septaek", f"septa{BARE}"),  # a number
        "dockerek",  # a form of a word that the target keeps
        *(f"{BARE}ek2", f"{BARE}Ek", f"{BARE}ek".upper(), f"{BARE}_ek", f"`{BARE}ek`"),
        *("zzzzzz", "Ωμέγα", "Xyq", "ba" * 30),
    ],
)
def test_what_cannot_be_guessed_safely_is_copied(word):
    assert translated(word) == word


def test_listed_affixes_negate_even_where_the_corpus_hides_it():
    english = translator("en", "xx", "un")
    assert translated(f"{BARE}ek", english) == f"my {MEANINGS[BARE]}"
    for word in (f"un{BARE}", f"un{BARE}ek", "unlockek", "neverek", f"{BARE}less"):
        assert translated(word, english) == word


def test_where_negation_cannot_be_told_only_names_are_guessed():
    unlisted = translator("xx", "en")
    assert unlisted.decoder.model.guesser.learnt.methods == {"latin capitalized": ["spelling"]}


def test_names_are_copied_if_the_corpus_often_keeps_them():
    keeping = translator(write_name=lambda name: name if name < "L" else in_cyrillic(name))
    for name in (NAMES[-1], f"{BARE}ek".capitalize()):
        assert translated(name, keeping) == name


def test_a_line_does_not_depend_on_its_batch():
    lines = [
        f"go {stem}ek {stem}{BARE} {name}z"
        for stem, name in zip(STEMS[40:], NAMES[:40], strict=False)
    ]
    threaded = replace(translator(), reorderer=replace(translator().reorderer, threads=2))
    together = threaded.nbest(lines, 3)
    old = translator().decoder
    anew = Decoder(old.model, old.model.features.named(old.weights), old.settings)
    alone = replace(translator(), decoder=anew)
    assert together == [alone.nbest([each], 3)[0] for each in lines[::-1]][::-1]


def test_terms_and_learnt_words_come_before_guesses():
    name, processor = NAMES[-1], translator().reorderer.processor
    with_terms = replace(translator(), glossary=Glossary([(name, "Acme")], processor))
    assert translated(name, with_terms) == "Acme"
    lesson = Lesson([], [Example([f"{BARE}ek"], ["gadget"], [(0, 0)])])
    taught = replace(translator(), decoder=adapt(translator().decoder, [lesson], None, 0).decoder)
    assert [x.text for x in taught.nbest([f"{BARE}ek"], 5)[0]] == ["gadget"]
    assert translated(name, taught) == in_cyrillic(name)


def test_explanations_confidence_and_tuning_see_the_guesses():
    own, text = translator(), f"go {BARE}ek {BARE}{OTHER} {NAMES[-1]}"
    assert explain(own, text).sentences[0].guesses == [
        (f"{BARE}ek", "stem", BARE),
        (BARE + OTHER, "compound", f"{BARE} + {OTHER}"),
        (NAMES[-1], "spelling", ""),
    ]
    processor, source, decoder = own.reorderer.processor, own.read([text]), own.decoder
    (outputs,) = Finisher(processor, decoder, 1).outputs(source, 1, False)
    assert signs(outputs)["guessed"] == 3 / 4
    dev = DevSet(processor, source, [[outputs[0].text]], decoder.model, characters=False)
    assert dev.decode(decoder.settings, 2, 1, decoder.weights).bleu(decoder.weights) == 100


def test_a_stored_guesser_is_the_same_and_fits_only_its_table(tmp_path, capsys):
    guesser = translator().decoder.model.guesser
    guesser.save(tmp_path / "guesser")
    loaded = Guesser.load(tmp_path / "guesser", guesser.index)
    assert loaded.learnt == guesser.learnt
    assert loaded.respelt(NAMES[-1]) == in_cyrillic(NAMES[-1])
    with pytest.raises(PreorderError, match="another table"):
        Guesser.load(tmp_path / "guesser", system([("a b", "c d")], "de").decoder.model.table)
    show(tmp_path / "guesser")
    assert (
        "shape\tlatin\tstem\tcompound\nshape\tlatin capitalized\tspelling\n"
        in capsys.readouterr().out
    )

import random
import re
import statistics
import tracemalloc
from collections import defaultdict
from itertools import product

import pytest

from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.faults import faults
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus
from tests import toy_project

EN_ES = Languages("en", "es")
# A sentence is a few of these clauses, which are in the same order in each language.
CLAUSES = {
    "en": "it is raining|the children are playing in the garden|we will leave tomorrow morning"
    "|nobody knows why the old bridge over the river was closed|she bought some bread"
    "|my brother works in a hospital|I am very tired|they did not want to answer our questions",
    "es": "está lloviendo|los niños están jugando en el jardín|saldremos mañana por la mañana"
    "|nadie sabe por qué cerraron el viejo puente sobre el río|ella compró un poco de pan"
    "|mi hermano trabaja en un hospital|estoy muy cansado|no quisieron contestar las preguntas",
    "pt": "está chovendo|as crianças estão brincando no jardim|vamos sair amanhã de manhã"
    "|ninguém sabe por que a velha ponte sobre o rio foi fechada|ela comprou um pouco de pão"
    "|meu irmão trabalha em um hospital|estou muito cansado|não quiseram responder às perguntas",
    "fr": "il pleut|les enfants jouent dans le jardin|nous partirons demain matin"
    "|personne ne sait pourquoi le vieux pont sur la rivière a été fermé|elle a acheté du pain"
    "|mon frère travaille dans un hôpital|je suis très fatigué|ils n'ont pas voulu nous répondre",
    "ja": "雨が降っている|子供たちは庭で遊んでいる|私たちは明日の朝に出発する"
    "|川の古い橋がなぜ閉鎖されたのか誰も知らない|彼女はパンを買った"
    "|兄は病院で働いている|とても疲れた|彼らは私たちの質問に答えたがらなかった",
    "ja-romaji": "ame ga futte iru|kodomotachi wa niwa de asonde iru|asu no asa ni shuppatsu suru"
    "|kawa no furui hashi ga naze heisa sareta no ka dare mo shiranai|kanojo wa pan o katta"
    "|ani wa byouin de hataraite iru|totemo tsukareta|karera wa shitsumon ni kotaetagaranakatta",
    "ko": "비가 온다|아이들이 정원에서 놀고 있다|우리는 내일 아침에 떠난다"
    "|강 위의 오래된 다리가 왜 폐쇄되었는지 아무도 모른다|그녀는 빵을 샀다"
    "|형은 병원에서 일한다|너무 피곤하다|그들은 우리 질문에 대답하고 싶어 하지 않았다",
    "zh": "下雨了|孩子们正在花园里玩|我们明天早上出发|没有人知道河上的那座老桥为什么关闭了"
    "|她买了一些面包|我哥哥在医院工作|我很累|他们不想回答我们的问题",
}


def generated(count, source="en", target="es"):
    chance = random.Random(0)
    picks = [chance.sample(range(8), chance.randint(2, 6)) for _ in range(count)]
    sides = [CLAUSES[language].split("|") for language in (source, target)]
    return [tuple(", ".join(side[i] for i in pick) + "." for side in sides) for pick in picks]


def slipped(pairs, start, stop, lag=1):
    """The target loses `lag` lines at `start`, and has them back at `stop`."""
    sources, targets = map(list, zip(*pairs, strict=True))
    targets[start:stop] = targets[start + lag : stop] + targets[start : start + lag]
    return list(zip(sources, targets, strict=True))


def shuffled(pairs, start, stop):
    sources, targets = map(list, zip(*pairs, strict=True))
    targets[start:stop] = random.Random(1).sample(targets[start:stop], stop - start)
    return list(zip(sources, targets, strict=True))


def swapped(pairs, start=0, stop=None):
    return [
        *pairs[:start],
        *(pair[::-1] for pair in pairs[start:stop]),
        *pairs[stop or len(pairs) :],
    ]


def copied(pairs, start, stop):
    return [*pairs[:start], *((source, source) for source, _ in pairs[start:stop]), *pairs[stop:]]


DAMAGES = {
    slipped: "1 line ahead of the en side",
    shuffled: "do not look like translations",
    swapped: "look swapped",
    copied: "are identical",
}


def first_line(fault):
    return int(re.search(r"from (?:about )?line ([\d,]+)", fault)[1].replace(",", ""))


def only_fault(pairs, languages=EN_ES):
    (fault,) = faults(iter(pairs), languages)
    return fault


@pytest.mark.parametrize("count", [0, 1, 5, 40, 1000])
@pytest.mark.parametrize("target", ["es", "pt", "fr", "ja", "ko", "zh"])
def test_sound_text_passes(count, target):
    pairs = generated(count, target=target)
    assert faults(pairs, Languages("en", target)) == []
    assert faults(swapped(pairs), Languages(target, "en")) == []


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize(("start", "stop"), [(0, 1000), (600, 1000), (300, 500)])
def test_cause_and_place_are_named(damage, start, stop):
    fault = only_fault(damage(generated(1000), start, stop))
    assert DAMAGES[damage] in fault
    assert first_line(fault) == pytest.approx(start + 1, abs=20)
    end = re.search(r"to (?:the end|about line (\d+))", fault)[1]
    assert int(end or 1000) == pytest.approx(stop, abs=20)


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_short_stretch_passes(damage):
    assert faults(damage(generated(3000), 1000, 1100), EN_ES) == []


@pytest.mark.parametrize("lag", [2, 20, 21, 300])
def test_which_side_is_ahead_and_how_far(lag):
    pairs = slipped(generated(2000), 700, 2000, lag)
    cause = f"the es side is {lag} lines ahead of the en side from about line "
    assert only_fault(pairs).startswith(cause)
    assert only_fault(swapped(pairs), Languages("es", "en")).startswith(cause)


def test_a_slip_is_placed_to_the_line_in_a_corpus_that_is_only_sampled():
    fault = only_fault(slipped(generated(40_000), 31_234, 40_000))
    assert first_line(fault) == pytest.approx(31_235, abs=3)


def test_slips_that_add_up_are_named_from_the_first():
    pairs = generated(2000)
    for start in range(500, 2000, 150):
        pairs = slipped(pairs, start, 2000)
    fault = only_fault(pairs)
    assert "is, at first, 1 line ahead" in fault
    assert first_line(fault) == pytest.approx(501, abs=5)


def test_a_small_slip_does_not_hide_where_the_large_one_starts():
    fault = only_fault(slipped(slipped(generated(3000), 100, 160, lag=3), 500, 3000))
    assert "1 line ahead" in fault
    assert first_line(fault) == pytest.approx(501, abs=5)
    assert "other lines" in fault


@pytest.mark.parametrize(
    ("text", "code", "name"),
    [
        ("ko", "ja", "Korean"),
        ("zh", "ja", "Chinese"),
        ("ja", "zh-CN", "Japanese"),
        ("pt", "es", "Portuguese"),
        ("fr", "es", "French"),
        ("es", "hi", "Spanish"),
        ("fr", "he", "French"),
    ],
)
@pytest.mark.parametrize("count", [5, 200])
def test_another_language_is_named(text, code, name, count):
    fault = only_fault(generated(count, target=text), Languages("en", code))
    assert fault.startswith(f"the {code} side looks like {name} from line 1 to the end")


def test_a_stretch_of_another_language_on_the_source_side():
    pairs = generated(400, "en", "ja") + generated(100, "fr", "ja")
    fault = only_fault(pairs, Languages("en", "ja"))
    assert fault.startswith("the en side looks like French from about line 401 to the end")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("es", "gl"),
        ("es", "ast"),
        ("fr", "xx"),
        ("zh", "yue"),
        ("pt", "pt_BR"),
        ("ja-romaji", "ja"),
    ],
)
def test_relatives_unknown_languages_and_romanized_text_pass(text, code):
    assert faults(generated(300, target=text), Languages("en", code)) == []


@pytest.mark.parametrize("code", ["xx", "es"])
@pytest.mark.parametrize("count", [30, 700])
def test_a_made_up_language_passes_unless_swapped(code, count):
    chance = random.Random(0)
    pairs = [toy_project.sentence_pair(chance) for _ in range(count)]
    assert faults(pairs, Languages("en", code)) == []
    assert "swapped from line 1 to the end" in only_fault(swapped(pairs), Languages("en", code))


def test_a_copy_is_found_though_tokenized_and_recased():
    pairs = [(line.capitalize(), line.lower().replace(",", " ,")) for line, _ in generated(20)]
    assert "identical from line 1 to the end" in only_fault(pairs)


def test_locales_of_one_language_need_only_differ_somewhere():
    pairs, languages = copied(generated(600), 0, 600), Languages("en", "en-GB")
    assert "identical from line 1 to the end" in only_fault(pairs, languages)
    assert faults([*pairs, ("a gray color", "a grey colour")], languages) == []


@pytest.mark.parametrize("line", ["Port Moresby Harbour {}", "total_length = measure(items, {})"])
def test_names_and_code_may_stay_the_same(line):
    kept = [(line.format(number),) * 2 for number in range(300)]
    assert faults(generated(300) + kept, EN_ES) == []


def test_scattered_untranslated_and_misaligned_lines_pass():
    chance, pairs = random.Random(2), generated(2000)
    noisy = [
        (source, chance.choices([target, source, "", chance.choice(pairs)[1]], [10, 3, 1, 4])[0])
        for source, target in pairs
    ]
    assert faults(noisy, EN_ES) == []


@pytest.mark.parametrize(
    "key",
    [
        lambda pair: pair,
        lambda pair: len(pair[0]),
        lambda pair: len(pair[0] + pair[1]),
        lambda pair: (len(pair[0]), len(pair[1])),
    ],
    ids=["alphabet", "source length", "total length", "each length"],
)
def test_a_sorted_corpus_passes_unless_it_slips(key):
    pairs = sorted(generated(2000), key=key)
    assert faults(pairs, EN_ES) == []
    assert first_line(only_fault(slipped(pairs, 1000, 2000, 3))) == pytest.approx(1000, abs=200)


def test_lines_of_one_length_are_judged_by_their_wording():
    pairs = [tuple(line[:60].ljust(60, ".") for line in pair) for pair in generated(600)]
    assert faults(pairs, EN_ES) == []
    assert "do not look like translations from line 1" in only_fault(shuffled(pairs, 0, 600))


def test_a_glossary_passes_though_lengths_and_wording_say_nothing():
    chance = random.Random(3)

    def term():
        return "".join(chance.choices("aeioubdklmnprst", k=chance.randint(3, 14)))

    assert faults([(term(), term()) for _ in range(2000)], EN_ES) == []


@pytest.mark.parametrize(
    "pairs",
    [
        [("", "")] * 100,
        [("we go home", "vamos a casa")] * 200,
        generated(7) * 300,
        [(f"a\0\x85\ufffe{line}\x1b", f"\ud800{other}") for line, other in generated(50)],
        [*generated(50), ("word " * 100_000, "palabra " * 100_000)],
    ],
    ids=["blank", "one line", "a few lines", "control characters", "a long line"],
)
def test_odd_text_passes(pairs):
    assert faults(pairs, EN_ES) == []


@pytest.mark.slow
def test_memory_grows_by_a_few_bytes_a_line():
    def peak(count):
        tracemalloc.start()
        faults(((f"{n} {'a' * (n % 9)}", f"{'b' * (n % 9)} {n}") for n in range(count)), EN_ES)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2**19) - peak(2**17) < 6 * (2**19 - 2**17)


def shared_corpora(folder, split):
    for english in sorted(folder.glob(f"*/{split}.en*")):
        stem = english.with_name(english.name.partition(".")[0])
        codes = {file.name.split(".")[1] for file in stem.parent.glob(f"{stem.name}.*")}
        for code in sorted(codes - {"en", "align"}):
            languages = Languages("en", code)
            yield stem, languages, list(read_pairs(Corpus(path=str(stem)), languages))


@pytest.mark.parametrize("split", ["dev", pytest.param("*", marks=pytest.mark.slow)])
def test_real_corpora_pass_in_both_directions(shared_data, split):
    corpora = 0
    for stem, languages, pairs in shared_corpora(shared_data, split):
        assert faults(pairs, languages) == [], stem
        assert faults(swapped(pairs), Languages(*reversed(languages))) == [], stem
        corpora += 1
    assert corpora >= 10


@pytest.mark.slow
def test_damage_to_real_corpora_is_found(shared_data):
    """Prints the table in docs/corpora.md."""
    corpora = list(shared_corpora(shared_data, "train"))
    corpora = [corpus for corpus in corpora if corpus[0].parent.name.startswith("en-")]
    errors = defaultdict(list)
    for (_, languages, pairs), size in product(corpora, (30, 100, 1000, None)):
        part = pairs[-size:] if size else pairs
        code = "pt" if languages.target != "pt" else "es"
        found = faults(part, Languages("en", code))
        errors["another language", size].append(
            0 if f"the {code} side looks" in str(found) else None
        )
        for damage, (start, stop) in product(DAMAGES, [(0, 1), (0.5, 1), (0.3, 0.5)]):
            start, stop = int(start * len(part)), int(stop * len(part))
            found = faults(damage(part, start, stop), languages)
            lines = [first_line(fault) for fault in found if DAMAGES[damage] in fault]
            errors[damage.__name__, size].append(abs(lines[0] - start - 1) if lines else None)
    for (name, size), tries in errors.items():
        hits = [error for error in tries if error is not None]
        off = f"median {statistics.median(hits)}, at most {max(hits)} lines off" if hits else ""
        print(f"{name}, {size or 'all'} lines: {len(hits)} of {len(tries)}; {off}")
    assert all(None not in tries for (_, size), tries in errors.items() if size in (1000, None))

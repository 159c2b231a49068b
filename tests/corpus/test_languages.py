import pytest

from preorder.core.errors import PreorderError
from preorder.corpus.languages import (
    Languages,
    base_language,
    best_match,
    match_pair,
    same_language,
    tokenizer_choice,
)

WRITTEN_LANGUAGES = [
    "zh zh-Hans zh_CN ZH-cn zh-SG zho cmn_Hans zh-CHS zh_CN.UTF-8",
    "zh-Hant zh_TW zh-HK zh_Hant_CN zho_Hant zh-CHT",
    "sr sr-Cyrl sr_RS sr@ijekavian srp",
    "sr-Latn sr@latin sr@Latn sr_RS@latin sr-Latn-RS sr@ijekavianlatin",
    "en eng en_GB en-US eng_Latn",
    "ja jpn ja-JP jpn_Jpan",
    "ko kor_Hang",
    "de ger deu de-1901",
    "nb no nob nb_NO",
    "nn",
    "he iw",
    "uz",
    "uz@cyrillic uz-Cyrl",
    "xx xx-YY",
    "LC_MESSAGES",
]


def test_codes_are_alike_only_in_one_language_and_script():
    codes = [(code, group) for group in WRITTEN_LANGUAGES for code in group.split()]
    for first, group in codes:
        assert [code for code, _ in codes if same_language(first, code)] == group.split()
    assert not same_language("", "en")


@pytest.mark.parametrize(
    ("language", "offered", "expected"),
    [
        ("zh-Hans", "zh_TW zh_CN", "zh_CN"),
        ("zh-Hant", "zh zh_TW zh_CN", "zh_TW"),
        ("zh_TW", "zh zh-Hant zh_HK", "zh-Hant"),
        ("zh-TW", "zh zh-Hans", None),
        ("zh", "zh_TW", None),
        ("sr-Latn", "sr sr@ijekavianlatin sr@latin", "sr@latin"),
        ("sr@latin", "sr sr_RS", None),
        ("sr", "sr-Latn", None),
        ("ja", "eng jpn", "jpn"),
        ("en", "eng en en-GB", "en"),
        ("en", "en@quot", None),
        ("pt-BR", "pt pt_PT", "pt"),
        ("pt-BR", "pt_PT", None),
        ("no", "nb no", "no"),
        ("ca-valencia", "ca ca@valencia", "ca@valencia"),
        ("de", "de-DE-1901 de-DE", "de-DE"),
    ],
)
def test_best_match(language, offered, expected):
    assert best_match(language, offered.split(), "here") == expected


def test_a_choice_of_regions_is_left_to_the_user():
    with pytest.raises(PreorderError, match="here has zh_HK and zh_TW"):
        best_match("zh-Hant", ["zh_TW", "zh_CN", "zh_HK"], "here")


@pytest.mark.parametrize(
    ("pair", "offered", "expected"),
    [
        ("en en_GB", "en-GB en-US", ("en-US", "en-GB")),
        ("en_GB en", "en-GB en-US", ("en-GB", "en-US")),
        ("en en_GB", "en-GB", (None, "en-GB")),
        ("en en_GB", "en", ("en", None)),
        ("sr sr-Latn", "sr@latin sr", ("sr", "sr@latin")),
    ],
)
def test_two_locales_of_one_language_never_share_a_code(pair, offered, expected):
    assert match_pair(Languages(*pair.split()), offered.split(), "here") == expected


def test_three_letters_get_the_tools_of_two():
    codes = ["jpn", "cmn-Hant", "arb", "sr@latin", "tl", "nor", "haw", "und"]
    assert " ".join(map(base_language, codes)) == "ja zh ar sr tl no haw und"
    assert tokenizer_choice("jpn") == tokenizer_choice("ja")

"""The values of numbers, and the check that every output must pass."""

import pytest

from preorder.messages.atoms import find_atoms
from preorder.messages.check import fault
from preorder.messages.numbers import quantities, value


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("1000", ["1,000", "1.000", "1\xa0000", "１０００", "१०००", "١٬٠٠٠"]),
        ("1.5", ["1,5", "１．５"]),
        ("1234567.89", ["1,234,567.89", "1.234.567,89", "12,34,567.89"]),
        ("0.125", ["0,125"]),
        ("007", ["007"]),
    ],
)
def test_a_value_is_the_same_however_it_is_written(expected, spellings):
    assert {value(each) for each in [expected, *spellings]} == {expected}


@pytest.mark.parametrize(
    ("language", "words", "totals"),
    [
        ("en", "1.5 million and 3rd", ["1500000", "3"]),
        ("es", "2 mil millones", ["2000000000"]),
        ("ja", "1 万 5000 と 7", ["15000", "7"]),
        ("ja", "3 千 万", ["30000000"]),
        ("de", "2 Billionen 1.2.3", ["2000000000000", "1.2.3"]),
    ],
)
def test_scale_words_multiply(language, words, totals):
    assert [each.total for each in quantities(words.split(), language)] == totals


def judged(source, output, syntax=None):
    atoms = [atom for _, atom in find_atoms(source)]
    return fault(source, output, atoms, ("en", "ja"), syntax)


@pytest.mark.parametrize(
    ("source", "output", "reason"),
    [
        ("Port 68", "ポート 1280", "numbers"),
        ("Port 68", "ポート", "numbers"),
        ("Port 68", "6 8", "numbers"),
        ("1 of 200", "1,200", "numbers"),
        ("5 and 5", "5", "numbers"),
        ("1.5", "15", "numbers"),
        ("10 million", "10万", "numbers"),
        ("10 users", "10万", "numbers"),
        ("%1 of %2", "%の 2 1%", "fields or tags"),
        ("%s", "%s %s", "fields or tags"),
        ("%m/%d/%y", "%M/%d/%Y", "fields or tags"),
        ("%s to %d", "%d に %s", "other arguments"),
        ("<b>a</b>", "</b>あ<b>", "pair up"),
        ("<b>a <i>b</i></b>", "<b>あ<i></b>い</i>", "pair up"),
        ("a", "<b>あ", "fields or tags"),
        ("Open /etc/default", "/usw./Standard", "lacks /etc/default"),
        ("--all or --all", "--all", "lacks --all"),
        ("a", " ", "empty"),
    ],
)
def test_a_changed_output_fails(source, output, reason):
    assert reason in judged(source, output)


def test_a_percent_sign_fails_only_in_a_format_string():
    assert judged("per cent", "%。", "c")
    assert not judged("per cent", "%。")


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("10 million of 1,000", "1000の1000万"),
        ("10 million", "10 млн"),
        ("March 14", "3月14日"),
        ("{a} of {b}, %s", "%s、{b}の{a}"),
        ("<b>a</b> <i>b</i>", "<i>い</i><b>あ</b>"),
        ("", ""),
    ],
)
def test_a_faithful_output_passes(source, output):
    assert judged(source, output) is None

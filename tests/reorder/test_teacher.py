"""The pretrained encoder: how it reads words, and what a student learns from it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from preorder.classes.features import WordFeatures
from preorder.core.checkpoints import checkpoints
from preorder.core.errors import PreorderError
from preorder.core.text import Text, Vocabulary
from preorder.reorder.contextual.examples import SWAP_COST
from preorder.reorder.contextual.network import log_odds
from preorder.reorder.registry import load_preorderer
from preorder.reorder.settings import StudentSettings, TeacherSettings
from preorder.reorder.teacher import judging, student, training
from preorder.reorder.teacher.encoder import Encoder
from preorder.reorder.teacher.judgements import ODDS_UNIT, Judgements
from preorder.reorder.teacher.network import Reader, Teacher
from preorder.stages import fetch_encoder
from tests import toy_encoder
from tests.reorder.toy import resumed_and_whole, verb_final, verb_final_training

pytestmark = pytest.mark.xdist_group("teacher")

TEACHER = TeacherSettings(batch_tokens=200, max_epochs=4)
STUDENT = StudentSettings(embedding=16, hidden=16, batch_tokens=100, max_epochs=6)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return toy_encoder.bert(tmp_path_factory.mktemp("encoder"), ["in", "value", "ann", "zebra"])


@pytest.fixture(scope="module")
def teacher(folder):
    return training.train(verb_final_training(400), Encoder(str(folder)), TEACHER)


@pytest.fixture(scope="module")
def judgements(teacher):
    return judging.judge(teacher, verb_final(500, seed=5)[0].words)


def word_features():
    corpus = verb_final_training(400)
    return WordFeatures.of(corpus.source.words, corpus.clustering, 100, 2)


def test_a_word_is_given_as_its_first_and_last_pieces_and_read_at_the_first(folder):
    encoder = Encoder(str(folder))
    text = Text.from_tokens([["Zebra", "cats", "⟦value⟧"], ["\u200b", "ox"]])
    ids, attended, firsts = encoder.batch(text.sentences, encoder.ends(text.vocabulary.words))
    assert [" ".join(encoder.tokenizer.convert_ids_to_tokens(row)) for row in ids.tolist()] == [
        "[CLS] zebra c ##s value [SEP]",
        "[CLS] [UNK] o ##x [SEP] [PAD]",
    ]
    assert attended.tolist() == (ids != 0).tolist()
    assert firsts.tolist() == [[1, 2, 4], [1, 2, 0]]


def test_sentencepieces_bare_space_is_not_taken_for_a_words_first_piece(folder):
    encoder, pieces = Encoder(str(folder)), ["<s>", "<pad>", "</s>", "<unk>", "▁", "寺", "▁in"]
    encoder.tokenizer = transformers.XLMRobertaTokenizer(vocab=[(x, -1.0) for x in pieces])
    assert encoder.ends(["寺", "in"]).to_lists() == [[5], [6]]


def test_the_stored_odds_are_the_teachers_of_each_sentence_alone(teacher, tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "_SENTENCES_PER_CHECKPOINT", 7)
    monkeypatch.setattr(judging, "_BATCH_PIECES", 1)
    sentences = list(verb_final(20, seed=2)[0].words)
    unreadable = [[], ["n1"], ["n1"] * 31]
    judging.judge(teacher, Text.from_tokens([*unreadable, *sentences]), 2).save(tmp_path / "odds")
    found = Judgements.load(tmp_path / "odds")
    assert list(found.text) == sentences
    all_swaps, all_linked = found.padded(np.arange(20))
    for words, swaps, linked in zip(sentences, all_swaps, all_linked, strict=True):
        outputs = teacher(*Reader(Text.from_tokens([words]), teacher).batch(np.array([0])))
        limit, size = 127 * ODDS_UNIT, len(words)
        expected = [x[0].detach().clamp(-limit, limit).numpy() for x in log_odds(outputs)]
        assert swaps[:size, :size] == pytest.approx(np.triu(expected[0], 1), abs=ODDS_UNIT)
        assert linked[:size] == pytest.approx(expected[1], abs=ODDS_UNIT)
        assert (linked[size:] == -np.inf).all()


def test_neither_threads_nor_storing_the_teacher_change_a_judgement(folder, teacher, tmp_path):
    teacher.save(tmp_path / "teacher")
    loaded = Teacher.load(tmp_path / "teacher", Encoder(str(folder)))
    text = verb_final(600, seed=3)[0].words
    one, three = judging.judge(teacher, text), judging.judge(loaded, text, threads=3)
    assert np.array_equal(one.swaps.values, three.swaps.values)


def test_the_student_is_given_the_encoders_words_in_the_texts_alphabet(judgements):
    words = set(judgements.words.words)
    assert {"ann", "in", "n1"} <= words
    assert not {"zebra", "[cls]", "##a"} & words


def test_a_stored_student_has_learnt_the_order_without_seeing_a_link(judgements, tmp_path):
    trained = student.train(judgements, word_features(), STUDENT)
    trained.save(tmp_path / "student")
    model, (unseen, expected) = (
        load_preorderer("contextual", tmp_path / "student"),
        verb_final(50, seed=1),
    )
    assert model.orders(unseen).to_lists() == expected

    text = Text.from_tokens([["n1", "v1", "Ann"]])
    odds = model._score(text).log_odds.values
    assert np.array_equal(odds, trained._score(text).log_odds.values)
    model.pretrained = Vocabulary(word.replace("ann", "?") for word in model.pretrained.words)
    assert not np.array_equal(odds, model._score(text).log_odds.values)


def test_a_student_pays_for_swaps_only_if_its_teacher_finds_them_rare(judgements):
    never = judgements.swaps.with_values(np.full_like(judgements.swaps.values, -60))
    brief = STUDENT.model_copy(update={"tokens": 100})
    both = judgements, replace(judgements, swaps=never)
    assert [student.train(x, word_features(), brief).swap_cost for x in both] == [0, SWAP_COST]


def test_killed_fine_tuning_resumes_to_the_same_bytes(folder, tmp_path):
    def train(corpus, settings):
        return training.train(corpus, Encoder(str(folder)), settings)

    resumed, whole = resumed_and_whole(train, TEACHER, verb_final_training(30), tmp_path)
    assert resumed == whole


def test_a_killed_student_resumes_to_the_same_bytes(judgements, tmp_path):
    def train(corpus, settings):
        return student.train(judgements, word_features(), settings, resume=corpus.resume)

    settings = STUDENT.model_copy(update={"batch_tokens": 400, "max_epochs": 3})
    resumed, whole = resumed_and_whole(train, settings, verb_final_training(5), tmp_path)
    assert resumed == whole


def test_killed_judging_keeps_its_finished_blocks(teacher, judgements, tmp_path, monkeypatch):
    with checkpoints(tmp_path / "odds", []) as resume:
        judging.judge(teacher, judgements.text, resume=resume)
        monkeypatch.setattr(judging, "log_odds", None)
        again = judging.judge(teacher, judgements.text, resume=resume)
    assert np.array_equal(again.swaps.values, judgements.swaps.values)


def test_a_fetched_folder_holds_the_same_encoder(folder, tmp_path):
    fetch_encoder.run(str(folder), output=tmp_path / "copy")
    copy, words = Encoder.load(tmp_path / "copy"), ["zebra", "cats"]
    assert np.array_equal(copy.vectors(words), Encoder(str(folder)).vectors(words))


@pytest.mark.parametrize("kind", ["bert", "distilbert", "modernbert"])
@pytest.mark.parametrize(("layers", "kept"), [("half", 3), (1, 1), (9, 5)])
def test_the_lowest_layers_are_kept_as_they_were(folder, tmp_path, kind, layers, kept):
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "num_hidden_layers": 5, "pad_token_id": 0}
    whole = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes))
    whole.save_pretrained(shutil.copytree(folder, tmp_path / "whole"))
    fetch_encoder.run(str(tmp_path / "whole"), output=tmp_path / "cut", layers=layers)
    cut, original = Encoder.load(tmp_path / "cut").network.state_dict(), whole.state_dict()
    numbers = {int(part) for name in cut for part in name.split(".") if part.isdigit()}
    assert numbers == set(range(kept))
    assert all(torch.equal(cut[name], original[name]) for name in cut)


@pytest.mark.parametrize(
    ("removed", "message"),
    [
        ("config.json", "has no config.json"),
        ("model.safetensors", "cannot load the encoder"),
        ("tokenizer*", "has no tokenizer"),
    ],
)
def test_a_folder_that_lacks_a_part_is_refused(folder, tmp_path, removed, message):
    partial = shutil.copytree(folder, tmp_path / "partial", ignore=shutil.ignore_patterns(removed))
    with pytest.raises(PreorderError, match=message):
        fetch_encoder.run(str(partial), output=tmp_path / "copy")


def test_weights_that_are_cut_short_are_refused(folder, tmp_path):
    weights = shutil.copytree(folder, tmp_path / "short") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(PreorderError, match="cannot load the encoder"):
        Encoder(str(weights.parent))


def test_weights_for_fewer_layers_than_the_config_names_are_refused(folder, tmp_path):
    deeper = shutil.copytree(folder, tmp_path / "deeper")
    transformers.AutoConfig.from_pretrained(folder, num_hidden_layers=3).save_pretrained(deeper)
    with pytest.raises(PreorderError, match=r"lacks weights .* encoder\.layer\.2"):
        Encoder(str(deeper))


@pytest.mark.parametrize("config", ["GPT2Config", "BartConfig"])
def test_a_model_that_writes_text_is_refused(tmp_path, config):
    getattr(transformers, config)().save_pretrained(tmp_path)
    with pytest.raises(PreorderError, match="like BERT"):
        Encoder(str(tmp_path))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_both_learn_on_a_gpu(folder):
    corpus = replace(verb_final_training(400), gpu=True)
    teacher = training.train(corpus, Encoder(str(folder)), TEACHER)
    judgements = judging.judge(teacher, corpus.source.words, gpu=True)
    assert teacher.roles.weight.is_cuda
    unseen, expected = verb_final(50, seed=1)
    model = student.train(judgements, word_features(), STUDENT, gpu=True)
    assert model.orders(unseen).to_lists() == expected

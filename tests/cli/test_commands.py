import signal
import subprocess
import sys

import pytest

from preorder.core.kernel_cache import COMPILING
from tests.commands import preorder

SENTENCE, TRANSLATION = "The old dog sees the cat.", "Dloo godo ga taco wo seeso."


def start(*arguments, stdin=subprocess.PIPE):
    command = [sys.executable, "-m", "preorder", *map(str, arguments)]
    return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def complaints(printed):
    return [line for line in printed.splitlines() if not line.startswith(COMPILING)]


def test_files_as_users_save_them_give_a_line_for_each_line(model):
    saved = f"\ufeff{SENTENCE}\r\n\r\na\u2028b\x85c\x0cd\re\ncafe\u0301"
    output = preorder("translate", model, stdin=saved, LC_ALL="C", PYTHONUTF8="0").stdout
    first, empty, broken, accented, end = output.split("\n")
    assert (first, empty, accented, end) == (TRANSLATION, "", "café", "")
    assert sorted(broken.split()) == list("abcde")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b"caf\xe9", "line 2: this is not utf-8"),
        (b"a" * 2_000_000, "line 2: longer than the limit"),
    ],
    ids=["latin-1", "endless"],
)
def test_bad_input_is_refused_at_its_line(model, bad, message):
    done = preorder("translate", model, stdin=SENTENCE.encode() + b"\n" + bad, check=False)
    assert (done.returncode, done.stdout) == (1, f"{TRANSLATION}\n")
    assert message in done.stderr
    assert len(complaints(done.stderr)) == 1


def test_each_line_is_answered_before_the_next_is_sent(model):
    with start("translate", model) as process:
        for _ in range(2):
            process.stdin.write(f"{SENTENCE}\n".encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == f"{TRANSLATION}\n"
        process.stdin.close()
        assert process.wait() == 0


def test_a_closed_pipe_ends_it_quietly(model, tmp_path):
    (tmp_path / "input").write_text(f"{SENTENCE}\n" * 20_000)
    with (tmp_path / "input").open() as lines, start("translate", model, stdin=lines) as process:
        process.stdout.readline()
        process.stdout.close()
        assert complaints(process.stderr.read().decode()) == []


def test_ctrl_c_ends_a_command_inside_compiled_code_that_would_never_return():
    script = """
import ctypes, signal
from preorder.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # though the tests run in the background
def stuck():
    print("started", flush=True)
    library, lock = ctypes.CDLL(None), ctypes.create_string_buffer(64)
    library.pthread_mutex_lock(lock), library.pthread_mutex_lock(lock)
main.build_app = lambda: stuck
main.main()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 128 + signal.SIGINT
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="reads GNU OpenMP's report")
def test_pytorchs_threads_sleep_while_they_wait(monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    monkeypatch.setenv("OMP_DISPLAY_ENV", "VERBOSE")
    script = """
from preorder.cli import main
main.build_app = lambda: lambda: __import__("torch")
main.main()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "GOMP_SPINCOUNT = '0'" in done.stderr


def test_nbest_is_in_moses_format(model):
    output = preorder("translate", model, "--nbest", 2, stdin=f"{SENTENCE}\n\n{SENTENCE}").stdout
    rows = [line.split(" ||| ") for line in output.splitlines()]
    assert [row[0] for row in rows] == ["0", "0", "1", "2", "2"]
    assert rows[0][1] == TRANSLATION
    assert "TranslationModel0= " in rows[0][2]
    assert float(rows[0][3]) >= float(rows[1][3])


def test_reorder_gives_tokens_or_their_positions(model):
    tokens = ["the", "dog", "sees", "the", "cat", "."]
    reordered, indices = (
        preorder("reorder", model, "--pretokenized", *flag, stdin=" ".join(tokens)).stdout.split()
        for flag in ([], ["--indices"])
    )
    assert reordered == [tokens[int(index)] for index in indices] != tokens


def test_show_prints_a_part_of_a_model(model):
    assert preorder("show", model / "lm").stdout.startswith("\\data\\")


def test_mistakes_get_a_message_and_no_traceback(tmp_path):
    done = preorder("translate", tmp_path / "nowhere", check=False)
    assert done.stderr == f"preorder: {tmp_path / 'nowhere'} does not exist\n"


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    assert "already there" in preorder("init", tmp_path, check=False).stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]

from tests.commands import preorder


def test_the_advised_option_reads_a_spreadsheets_unicode_text(model, tmp_path):
    terms = tmp_path / "terms.txt"
    terms.write_text("xx\tEnglish\r\n王様\tking\r\n", "utf-16")
    command = ["translate", model, "--glossary", terms]
    assert "--glossary-encoding" in preorder(*command, stdin="", check=False).stderr
    done = preorder(*command, "--glossary-encoding", "utf-16", stdin="The dog sees the king.")
    assert "王様" in done.stdout

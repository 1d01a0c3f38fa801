from tools.rule_pages import FOLDER, pages


def test_the_rule_pages_are_current():
    written = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md")}

    assert written == pages(), "run `make docs`"

import pytest

from qlint.read import yaml_documents, yaml_events


@pytest.fixture(params=["lines", "c", "pure"])
def any_parser(request, monkeypatch):
    """Each way in which a document can be parsed."""
    if request.param != "lines":
        monkeypatch.setattr(yaml_documents, "read_lines", lambda text: None)
    if request.param == "pure":
        monkeypatch.setattr(yaml_events, "CParser", None)


@pytest.fixture
def no_programs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))

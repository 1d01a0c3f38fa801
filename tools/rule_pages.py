"""Write `docs/rules/` from the rules' own text. `make docs` runs this, and a test holds it current."""

from collections import defaultdict
from pathlib import Path

from qlint.formats.rule_list import rule_page
from qlint.rules.catalogue import load_catalogue

FOLDER = Path(__file__).resolve().parents[1] / "docs/rules"

_HEADINGS = {
    "kueue": "Kueue",
    "volcano": "Volcano",
    "gangs": "Kubernetes gangs",
    "codeflare": "CodeFlare SDK",
    "api_server": "The API server",
    "changes": "Changes (`qlint diff`)",
    "inputs": "Files",
    "adoption": "Clusters and suppressions",
}


def pages() -> dict[str, str]:
    """By file name."""
    written = {}
    rows = defaultdict(list)
    for name, rule in load_catalogue().rules.items():
        package, _, module = rule.check.__module__.partition(".")
        if package == "qlint_rules":
            written[f"{name}.md"] = rule_page(rule)
            summary = rule.summary.replace("|", "\\|")
            rows[_HEADINGS[module.partition(".")[0]]].append(
                f"| [{name}]({name}.md) | {rule.severity} | {summary} |"
            )
    index = [
        "# Rules",
        "",
        "`qlint rules NAME` prints the same pages. `make docs` writes them from the rules' source.",
    ]
    for heading in _HEADINGS.values():
        index += [
            "",
            f"## {heading}",
            "",
            "| rule | severity | finds |",
            "| --- | --- | --- |",
            *rows[heading],
        ]
    return written | {"README.md": "\n".join(index) + "\n"}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.glob("*.md"):
        stale.unlink()
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

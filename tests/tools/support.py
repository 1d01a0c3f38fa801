import json
import sys

import yaml
from click.testing import CliRunner

from tools.cases import read_cases
from tools.cli import main
from tools.recording.api import THROW_AWAY_LABEL


def run_tool(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def write_kubeconfig(path, server):
    config = {
        "clusters": [{"name": "fake", "cluster": {"server": server}}],
        "users": [{"name": "fake", "user": {"token": "secret"}}],
        "contexts": [{"name": "fake", "context": {"cluster": "fake", "user": "fake"}}],
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump(config))
    return path


def write_program(path, source):
    path.write_text(f"#!{sys.executable}\n{source}")
    path.chmod(0o755)
    return path


def mark(cluster):
    cluster.update(cluster.all("Namespace")[0], {"metadata": {"labels": {THROW_AWAY_LABEL: "true"}}})


def record(command, cluster, folder, cases, *flags):
    """The result, and the cases that the output file has by name."""
    source, output = folder / "cases.jsonl", folder / "recorded.jsonl"
    source.write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    kubeconfig = write_kubeconfig(folder / "kubeconfig", cluster.url)
    target = ["--kubeconfig", kubeconfig, "--context", "fake", "--truth", "a fake"]
    result = run_tool(command, source, output, *target, *flags)
    return result, {case["name"]: case for case in read_cases(output)} if output.exists() else {}


def verdicts(case):
    return {each["object"]: each["verdict"] for each in case["expect"]}

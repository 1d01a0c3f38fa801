"""The Action's shell steps, run as a runner would."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, commit_all, edit_file, git

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}


class Job:
    def __init__(self, workspace, scratch, action_path=ROOT, **inputs):
        self.workspace, self.scratch, self.action_path, self.logs = workspace, scratch, action_path, {}
        self.summary = scratch / "summary"
        given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"base": ""} | inputs
        self.values = {f"inputs.{name}": value for name, value in given.items()} | {
            "steps.python.outputs.python-path": sys.executable,
            "steps.install.outputs.qlint": str(Path(sys.executable).with_name("qlint")),
            "steps.install.outputs.home": str(scratch),
        }

    def run(self, name):
        step, outputs = STEPS[name], self.scratch / f"{name}.outputs"
        outputs.touch()
        environment = {key: self.values[value.strip("${} ")] for key, value in step["env"].items()} | {
            "GITHUB_OUTPUT": outputs,
            "GITHUB_STEP_SUMMARY": self.summary,
            "GITHUB_ACTION_PATH": self.action_path,
            "RUNNER_TEMP": self.scratch,
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=self.workspace, env=os.environ | environment, capture_output=True, text=True
        )
        self.logs[name] = done.stdout + done.stderr
        for key, plain, _, fenced in re.findall(r"([\w-]+)(?:=(.*)|<<(.+)\n(.*)\n\3)", outputs.read_text()):
            self.values[f"steps.{name}.outputs.{key}"] = plain or fenced
        return done.returncode

    def commands(self):
        """The log's lines that the runner would obey."""
        return re.sub(r"(?s)::stop-commands::(\w+)\n.*?::\1::\n", "", self.logs["check"]).splitlines()


@pytest.mark.installs
def test_it_installs_reports_and_fails_last(project, faulty, tmp_path):
    job = Job(faulty, tmp_path, project)

    assert [job.run(step) for step in ("install", "check", "verdict")] == [0, 0, 1]
    assert job.values["steps.install.outputs.qlint"].startswith(str(tmp_path))
    assert json.loads(Path(job.values["steps.check.outputs.sarif-file"]).read_text())["runs"][0]["results"]
    assert job.commands()[0].startswith("::error file=platform/speech.yaml,line=14,")
    assert "error[exceeds-capacity]" in job.summary.read_text()


def test_a_pull_requests_summary_has_the_diff_even_from_a_shallow_clone(repository, tmp_path):
    base = git("rev-parse", "HEAD", cwd=repository).strip()
    edit_file(repository / "platform/vision.yaml", "nominalQuota: 8", "nominalQuota: 7")
    commit_all(repository)
    git("clone", "--quiet", "--depth=1", repository.as_uri(), tmp_path / "clone")
    job = Job(tmp_path / "clone", tmp_path, base=base)

    assert [job.run("check"), job.run("verdict")] == [0, 1]
    assert r"| RayCluster vision/segment | admitted -\> blocked |" in job.summary.read_text()


def test_inputs_and_manifests_are_only_ever_text(sound, tmp_path):
    folder = "a b; touch $(touch injected)"
    (sound / "platform").rename(sound / folder)
    edit_file(sound / folder / "speech.yaml", "name: cpu-nodes", 'name: "x\\n::warning::hello ##[error]"')
    job = Job(
        sound, tmp_path, paths=f"{folder}\nteams\n", args="--var a=`touch${IFS}injected` --ignore volcano-*"
    )

    assert [job.run("check"), job.run("verdict")] == [0, 1]
    assert not list(tmp_path.rglob("injected"))
    assert all(
        re.match(r"::(error|warning|notice) file=", line) and "##[" not in line for line in job.commands()
    )


def test_a_run_that_breaks_down_uploads_nothing(sound, tmp_path):
    job = Job(sound, tmp_path, paths="nowhere")

    assert [job.run("check"), job.run("verdict")] == [0, 2]
    assert job.values["steps.check.outputs.sarif-file"] == ""


def test_no_expression_reaches_a_script():
    assert not [name for name, step in STEPS.items() if "${{" in step.get("run", "")]


@pytest.mark.program("actionlint", "zizmor")
@pytest.mark.parametrize("command", [("actionlint",), ("zizmor", "--offline", "action.yml", ".github")])
def test_the_linters_for_actions_pass(command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr

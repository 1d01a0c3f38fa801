"""The launcher, with stand-ins for the programs that it starts."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support import ROOT
from tests.tools.support import write_program
from tools.manifests import dump_all, make
from tools.recording.api import Api
from tools.recording.clock import Clock
from tools.recording.kueue.settings import CONFIG_KEY, configure
from tools.recording.target import load_target

pytestmark = pytest.mark.program("openssl")

IDLE = "import os, time\nprint(os.getpid(), flush=True)\ntime.sleep(120)"
API_SERVER = f"""\
import ssl, sys, time
sys.path.insert(0, {str(ROOT)!r})
from tests.tools.fake_cluster import FakeCluster
flags = dict(flag[2:].split("=", 1) for flag in sys.argv[1:])
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(flags["tls-cert-file"], flags["tls-private-key-file"])
with FakeCluster(int(flags["secure-port"]), tls):
    time.sleep(120)
"""
HOOKS = make("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "kueue")
RELEASE = [
    make("v1", "ConfigMap", "kueue-manager-config", namespace="kueue-system")
    | {"data": {CONFIG_KEY: "controller: {}"}},
    HOOKS | {"webhooks": [{"clientConfig": {"service": {"path": "/validate"}}}]},
    make("apps/v1", "Deployment", "kueue-controller-manager", namespace="kueue-system"),
]


def launch(folder, api_server):
    (folder / "release.yaml").write_text(dump_all(RELEASE))
    flags = {
        "etcd": write_program(folder / "etcd", IDLE),
        "kube-apiserver": write_program(folder / "api-server", api_server),
        "kueue": write_program(folder / "kueue", IDLE),
        "manifest": folder / "release.yaml",
        "state": folder / "state",
    }
    command = [
        sys.executable,
        "-m",
        "tools",
        "launch-kueue",
        *(f"--{flag}={value}" for flag, value in flags.items()),
    ]
    return subprocess.Popen(command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_it_serves_a_marked_cluster_follows_the_settings_and_stops_its_programs(tmp_path):
    state = tmp_path / "state"
    with launch(tmp_path, API_SERVER) as launcher:
        try:
            assert (
                launcher.stdout.readline()
                == f"ready: --kubeconfig {state / 'kubeconfig'} --context throw-away\n"
            )
            with Api(load_target(state / "kubeconfig", "throw-away")) as api:
                api.require_throw_away()
                configure(api, Clock(), "fairSharing: {}")
                hook = api.must("GET", api.path(HOOKS))["webhooks"][0]["clientConfig"]
        finally:
            launcher.terminate()

    settings = yaml.safe_load((state / "kueue.yaml").read_text())
    assert settings["fairSharing"] == {}
    assert hook["url"] == f"https://127.0.0.1:{settings['webhook']['port']}/validate"
    with pytest.raises(ProcessLookupError):
        os.getpgid(int((state / "etcd.log").read_text()))


def test_a_program_that_dies_is_named_with_its_log(tmp_path):
    with launch(tmp_path, "raise SystemExit(1)") as launcher:
        output = launcher.stdout.read()

    assert launcher.returncode == 2
    assert f"kube-apiserver did not come up; see {tmp_path / 'state' / 'kube-apiserver.log'}" in output

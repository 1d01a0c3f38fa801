"""The public repositories in ../shared. They are read in place, and are no part of this project."""

import contextlib
from functools import cache

import pytest

import qlint
from tests.support import SHARED

REPOSITORIES = SHARED / "upstream/repos"
NEEDS = [pytest.mark.shared, pytest.mark.program("kustomize", "helm")]

AZURE = "Azure+ai-infrastructure-on-azure"
CI_INFRA = "vllm-project+ci-infra"
DEMO = "redhat-na-ssa+demo-ocp-ai-workloads"
GPUAAS = "dinlaks+openshift-gpuaas-demo"
HEADLAMP = "headlamp-k8s+plugins"
HOME_OPS = "solanyn+home-ops"
INFRA = "redhat-appstudio+infra-deployments"
KNAVIGATOR = "NVIDIA+knavigator"
MLBATCH = "project-codeflare+mlbatch"
SAMPLES = "GoogleCloudPlatform+kubernetes-engine-samples"
TOOLKIT = "GoogleCloudPlatform+cluster-toolkit"
WORKFLOWS = "DiamondLightSource+workflows"


def check_in(folder):
    with contextlib.chdir(folder):
        report = qlint.check(".")
    assert not report.failures, report.failures
    return report


@cache
def report_on(name):
    return check_in(REPOSITORIES / name)


def verdicts(name, kind, cluster=""):
    """Those of one kind, in the clusters whose names contain `cluster`."""
    rows = report_on(name).verdicts
    return sorted(row.verdict for row in rows if row.object.startswith(f"{kind}/") and cluster in row.cluster)

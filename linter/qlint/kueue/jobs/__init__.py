"""One adapter for each kind of job. A module here is found by itself, and lists its own in `JOB_KINDS`."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from qlint.core.kinds import Kind
from qlint.kueue.job import JobKind


@cache
def job_kinds() -> Mapping[Kind, JobKind]:
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return {adapter.kind: adapter for module in modules for adapter in module.JOB_KINDS}

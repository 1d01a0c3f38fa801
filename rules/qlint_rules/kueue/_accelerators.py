"""Which resources are GPUs and their like."""

import re
from functools import lru_cache

from qlint.core.unknown import has_placeholder

_ACCELERATOR = re.compile(r"/(?:.*[gtn]pu|mig-|neuron|gaudi|ascend|i915)", re.IGNORECASE)


@lru_cache(maxsize=1024)
def may_be_accelerator(resource: str) -> bool:
    return _ACCELERATOR.search(resource) is not None or has_placeholder(resource)

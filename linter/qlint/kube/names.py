"""Kubernetes' forms for names. A text with a placeholder passes, since its value may."""

import re
from functools import lru_cache

from qlint.core.unknown import has_placeholder

_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_LABEL = re.compile(_LABEL)
_DNS_SUBDOMAIN = re.compile(rf"{_LABEL}(?:\.{_LABEL})*")
_NAME_PART = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?")
_DOMAIN_PATH = re.compile(rf"{_DNS_SUBDOMAIN.pattern}/[A-Za-z0-9/\-._~%!$&'()*+,;=:]+")

DNS_LABEL_FORM = "at most 63 lower-case letters, digits and '-', with a letter or digit at each end"
DNS_SUBDOMAIN_FORM = "at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end"
LABEL_VALUE_FORM = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"
LABEL_KEY_FORM = f"an optional domain and '/', then {LABEL_VALUE_FORM}"
DOMAIN_PATH_FORM = "a domain, '/' and a name, in 63 characters"


def _has_form(form: re.Pattern[str], longest: int, text: str) -> bool:
    return (len(text) <= longest and form.fullmatch(text) is not None) or has_placeholder(text)


@lru_cache(maxsize=4096)
def is_dns_label(text: str) -> bool:
    return _has_form(_DNS_LABEL, 63, text)


@lru_cache(maxsize=4096)
def is_dns_subdomain(text: str) -> bool:
    return _has_form(_DNS_SUBDOMAIN, 253, text)


def is_label_value(text: str) -> bool:
    return not text or _has_form(_NAME_PART, 63, text)


def is_label_key(text: str) -> bool:
    """Also the form of annotation keys, taint keys and resource names."""
    domain, slash, name = text.rpartition("/")
    return _has_form(_NAME_PART, 63, name) and (not slash or is_dns_subdomain(domain))


def is_domain_path(text: str) -> bool:
    """The form of a controller's name: `example.com/name`."""
    return _has_form(_DOMAIN_PATH, 63, text)


def is_extended_resource(resource: str) -> bool:
    """One that a device plugin or an operator adds, such as `nvidia.com/gpu`."""
    return "/" in resource and "kubernetes.io/" not in resource and not resource.startswith("requests.")

"""One CA and one server certificate, named so that Kueue's own rotator keeps them."""

import base64
import subprocess
from pathlib import Path

from tools.errors import ToolError

HOST = "127.0.0.1"

_NEW = "req -x509 -nodes -days 3650"
_COMMANDS = (
    "genrsa -traditional -out ca.key 2048",
    f"{_NEW} -key ca.key -out ca.crt -subj /CN=kueue-ca -addext subjectAltName=DNS:kueue-ca"
    " -addext keyUsage=digitalSignature,keyCertSign",
    f"{_NEW} -newkey rsa:2048 -keyout tls.key -out tls.crt -subj /CN=loopback -CA ca.crt -CAkey ca.key"
    " -addext basicConstraints=CA:FALSE -addext extendedKeyUsage=serverAuth"
    f" -addext subjectAltName=IP:{HOST},DNS:kueue-webhook-service.kueue-system.svc",
    "genrsa -out sa.key 2048",
)


def make_certificates(folder: Path) -> None:
    folder.mkdir(mode=0o700)
    try:
        for command in _COMMANDS:
            subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ToolError(f"making certificates takes OpenSSL 3: {error}") from None


def encoded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()

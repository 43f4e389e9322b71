"""A certificate for a test's own server on 127.0.0.1."""

import shutil
import ssl
import subprocess

import pytest


def self_signed(folder, address="127.0.0.1"):
    """Returns its file, and a server's context that presents it."""
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command")
    certificate, key = folder / "server.crt", folder / "server.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    details = ["-addext", f"subjectAltName=IP:{address}", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *details], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return certificate, context

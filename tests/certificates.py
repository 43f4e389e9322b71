"""A certificate for a test's own server on 127.0.0.1."""

import ssl

import trustme


def self_signed(folder, address="127.0.0.1"):
    """Returns the file of a new authority, and a server's context that the authority signed."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(address).configure_cert(context)
    certificate = folder / "root.crt"
    authority.cert_pem.write_to_path(certificate)
    authority.private_key_pem.write_to_path(certificate.with_suffix(".key"))
    return certificate, context

"""The relay's key, and the certificates of the peers that it accepts."""

from __future__ import annotations

import os
import ssl
import tempfile


class Identity:
    """Makes the TLS objects of the relay's sessions. Both sides of a session must show a certificate."""

    def __init__(self, key: str, certificate: str) -> None:
        self._client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._server.num_tickets = 0  # No session is ever resumed.
        self._hosts: dict[bytes, int] = {}  # By the peer's certificate, in DER form.
        # OpenSSL reads a key only from a file. This one has no name, and is gone at the end of the block.
        with tempfile.TemporaryFile("w", dir=os.curdir) as file:
            file.write(key + certificate)
            file.flush()
            for context in (self._client, self._server):
                context.minimum_version = ssl.TLSVersion.TLSv1_3
                context.check_hostname = False  # host_with() compares the whole certificate instead.
                context.verify_mode = ssl.CERT_REQUIRED
                context.load_cert_chain(f"/proc/self/fd/{file.fileno()}")

    def pin(self, certificates: dict[int, str]) -> None:
        """From now on, accepts exactly these certificates. They are given by host, in PEM form."""
        hosts = {ssl.PEM_cert_to_DER_cert(text): host for host, text in certificates.items()}
        for certificate in hosts.keys() - self._hosts.keys():
            self._client.load_verify_locations(cadata=certificate)
            self._server.load_verify_locations(cadata=certificate)
        self._hosts = hosts

    def host_with(self, certificate: bytes | None) -> int | None:
        """Returns None unless the certificate is pinned. OpenSSL alone would still accept one that was replaced."""
        return self._hosts.get(certificate or b"")

    def start_tls(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO, is_client: bool) -> ssl.SSLObject:
        context = self._client if is_client else self._server
        return context.wrap_bio(incoming, outgoing, server_side=not is_client)

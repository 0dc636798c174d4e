"""Signs what ranks send each other to be unpickled, where `cluster.network: trusted` leaves the traffic unprotected.

The signature is an HMAC-SHA256 under a key that only the attempt's ranks have. On the private network TLS does that
job, so there is no key.
"""

from __future__ import annotations

import hmac
import os

from paceline.common.failure import Failure

KEY_VARIABLE = "PACELINE_SIGNING_KEY"
SIGNATURE_BYTES = 32


def signature_of(data: bytes | memoryview) -> bytes:
    return hmac.new(os.environ[KEY_VARIABLE].encode(), data, "sha256").digest()


def check_signature(signed: bytes | memoryview) -> int:
    """`signed` is some data followed by its signature. Returns the data's length, or raises a Failure."""
    view = memoryview(signed)
    data = view[:-SIGNATURE_BYTES]
    if not hmac.compare_digest(signature_of(data), view[-SIGNATURE_BYTES:]):
        text = (
            "Data from another rank lacks the run's signature, and was not used. Someone on the network may have "
            "changed it. Set cluster.network to private."
        )
        raise Failure("bad_signature", text)
    return len(data)

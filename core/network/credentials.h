#pragma once

// Makes the keys and the random names of an attempt's network, with libcrypto. The functions throw a Failure if that
// library fails.

#include <QString>

namespace paceline {

/// A private key, and its self-signed certificate. Both are in PEM form.
struct Credentials {
    QString key;
    QString certificate;
};

/// Makes a new key on the curve P-256. The certificate names no host and never expires, since peers compare it as a
/// whole, and a host's clock may be wrong.
Credentials makeCredentials();

/// Returns that many random bytes in hexadecimal. They are fit to be a secret.
QString randomHex(int byteCount);

} // namespace paceline

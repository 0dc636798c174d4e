#include "core/network/credentials.h"

#include "core/base/message.h"

#include <memory>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509.h>

namespace paceline {
namespace {

using PrivateKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

void requireOfLibcrypto(bool succeeded) {
    if (!succeeded) {
        const char* reason = ERR_reason_error_string(ERR_get_error());
        throw Failure(message("no_private_network", "OpenSSL could not make the run's keys: %1. Check its "
                                                    "configuration, in /etc/ssl/openssl.cnf.")
                          .arg(reason != nullptr ? reason : "?"));
    }
}

Certificate selfSignedCertificate(EVP_PKEY* key) {
    Certificate certificate(X509_new(), X509_free);
    requireOfLibcrypto(certificate != nullptr);
    X509* x509 = certificate.get();
    // OpenSSL looks trusted certificates up by their subject, so each one needs its own.
    const QByteArray commonName = randomHex(16).toLatin1();
    const auto* nameBytes = reinterpret_cast<const unsigned char*>(commonName.constData());
    const std::unique_ptr<X509_NAME, decltype(&X509_NAME_free)> name(X509_NAME_new(), X509_NAME_free);
    requireOfLibcrypto(X509_NAME_add_entry_by_txt(name.get(), "CN", MBSTRING_ASC, nameBytes, -1, -1, 0) == 1);
    requireOfLibcrypto(X509_set_subject_name(x509, name.get()) == 1);
    requireOfLibcrypto(X509_set_issuer_name(x509, name.get()) == 1);
    requireOfLibcrypto(X509_set_version(x509, X509_VERSION_3) == 1);
    requireOfLibcrypto(ASN1_INTEGER_set(X509_get_serialNumber(x509), 1) == 1);
    requireOfLibcrypto(ASN1_TIME_set_string_X509(X509_getm_notBefore(x509), "19700101000000Z") == 1);
    requireOfLibcrypto(ASN1_TIME_set_string_X509(X509_getm_notAfter(x509), "99991231235959Z") == 1);
    requireOfLibcrypto(X509_set_pubkey(x509, key) == 1);
    requireOfLibcrypto(X509_sign(x509, key, EVP_sha256()) > 0);
    return certificate;
}

/// Returns the text that `write` gives to the BIO that it is called with.
template <typename Write>
QString pemText(const Write& write) {
    const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
    requireOfLibcrypto(memory && write(memory.get()) == 1);
    char* text = nullptr;
    const long length = BIO_get_mem_data(memory.get(), &text);
    return QString::fromLatin1(text, length);
}

} // namespace

Credentials makeCredentials() {
    const PrivateKey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    requireOfLibcrypto(key != nullptr);
    const Certificate certificate = selfSignedCertificate(key.get());
    const auto writeKey = [&](BIO* memory) {
        return PEM_write_bio_PrivateKey(memory, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    };
    const auto writeCertificate = [&](BIO* memory) { return PEM_write_bio_X509(memory, certificate.get()); };
    return {.key = pemText(writeKey), .certificate = pemText(writeCertificate)};
}

QString randomHex(int byteCount) {
    QByteArray bytes(byteCount, Qt::Uninitialized);
    requireOfLibcrypto(RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), byteCount) == 1);
    return bytes.toHex();
}

} // namespace paceline

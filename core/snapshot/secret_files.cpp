#include "core/snapshot/secret_files.h"

#include "core/support/files.h"

#include <QRegularExpression>

namespace paceline {
namespace {

bool hasSecretName(const QString& fileName) {
    static const QRegularExpression secretName(
        QRegularExpression::anchoredPattern(R"(\.env.*|\.netrc|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(ppk|p12|pfx))"));
    return fileName.contains(secretName);
}

bool holdsPrivateKey(const QFileInfo& file) {
    constexpr qint64 maxKeyFileBytes = 64 << 10;
    // Matches a key in PEM form, by itself or in the JSON file of a cloud's service account.
    static const QRegularExpression privateKey(R"((^\x{FEFF}?|"private_key":\s*")-----BEGIN [A-Z ]*PRIVATE KEY)",
                                               QRegularExpression::MultilineOption);
    // Other kinds of file aren't read, because a data set may have millions.
    static const QStringList keySuffixes = {"", "pem", "key", "json", "asc", "priv", "private", "p8"};
    const bool mayBeKey = keySuffixes.contains(file.suffix()) && file.isReadable() && file.size() <= maxKeyFileBytes;
    return mayBeKey && QString::fromUtf8(readFile(file.filePath())).contains(privateKey);
}

} // namespace

bool isSecretFile(const QFileInfo& file, const IgnoreRules& include) {
    if (!hasSecretName(file.fileName()) && !holdsPrivateKey(file)) {
        return false;
    }
    const IgnoreRules::Rule* rule = include.ruleFor(file.filePath(), /*isFolder=*/false);
    return rule == nullptr || rule->negated || rule->pattern.section('/', -1).remove('*').isEmpty();
}

} // namespace paceline

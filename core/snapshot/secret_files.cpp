#include "core/snapshot/secret_files.h"

#include "core/support/files.h"

#include <QRegularExpression>

namespace paceline {
namespace {

bool hasSecretName(const QFileInfo& file) {
    static const QRegularExpression secretName(
        QRegularExpression::anchoredPattern(R"(\.env.*|\.netrc|\.pypirc|\.git-credentials|\.s3cfg|\.boto|kaggle\.json|)"
                                            R"(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(ppk|p12|pfx))"),
        QRegularExpression::CaseInsensitiveOption);
    return file.fileName().contains(secretName);
}

/// Returns nothing of a file that is too large to be a key, or of a Python module, which the run can't do without.
QString textOfPossibleKey(const QFileInfo& file) {
    constexpr qint64 maxKeyFileBytes = 64 << 10;
    const bool mayBeKey = file.suffix() != "py" && file.isReadable() && file.size() <= maxKeyFileBytes;
    return mayBeKey ? QString::fromUtf8(readFile(file.filePath())) : QString();
}

/// Finds a key in PEM form, at the start of a line or in the JSON file of a cloud's service account.
bool holdsPrivateKey(const QString& text) {
    static const QRegularExpression privateKey(R"((^\x{FEFF}?|"private_key"\s*:\s*")-----BEGIN [A-Z ]*PRIVATE KEY)",
                                               QRegularExpression::MultilineOption);
    return text.contains(privateKey);
}

} // namespace

bool isSecretFile(const QFileInfo& file, const IgnoreRules& include) {
    return (hasSecretName(file) || holdsPrivateKey(textOfPossibleKey(file))) && !include.namesFile(file.filePath());
}

bool isSecretDataFile(const QString& root, const QString& name, const IgnoreRules& include) {
    static const QRegularExpression likelyName(R"(^[^/]*$|(^|/)\.|key|pem|id_|cert|secret|cred|account)",
                                               QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression startOfKeyFile(R"(^\x{FEFF}?\s*(-----BEGIN |\{))");
    const QFileInfo file(root + "/" + name);
    const QString text = name.contains(likelyName) ? textOfPossibleKey(file) : QString();
    const bool isKey = text.contains(startOfKeyFile) && holdsPrivateKey(text);
    return (hasSecretName(file) || isKey) && !include.namesFile(file.filePath());
}

} // namespace paceline

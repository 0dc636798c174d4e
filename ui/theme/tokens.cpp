#include "ui/theme/tokens.h"

#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QStringList>

namespace paceline {
namespace {

/// The contents of tokens.json.
struct TokenFile {
    std::map<QString, QString> light = {};
    std::map<QString, QString> dark = {};
    QStringList ranks = {};
    QStringList spans = {}; ///< In the order of SpanKind.

    static void fields(auto& self, auto& field) {
        field("light", self.light);
        field("dark", self.dark);
        field("ranks", self.ranks);
        field("spans", self.spans);
    }
};

const TokenFile& tokenFile() {
    static const auto file = parseJson<TokenFile>(readFile(":/theme/tokens.json"));
    return file;
}

} // namespace

QMap<QString, QString> colourTokens(bool dark) {
    return QMap<QString, QString>(dark ? tokenFile().dark : tokenFile().light);
}

QString rankColour(int rank) {
    const QStringList& colours = tokenFile().ranks;
    return colours.value(rank % colours.size());
}

QString spanColour(SpanKind kind) {
    return tokenFile().spans.value(static_cast<int>(kind));
}

} // namespace paceline

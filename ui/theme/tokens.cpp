#include "ui/theme/tokens.h"

#include "core/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace paceline {
namespace {

const QJsonDocument& tokenFile() {
    static const QJsonDocument document = QJsonDocument::fromJson(readFile(":/theme/tokens.json"));
    return document;
}

} // namespace

QMap<QString, QString> colourTokens(bool dark) {
    QMap<QString, QString> colours;
    const QJsonObject scheme = tokenFile()[dark ? "dark" : "light"].toObject();
    for (const QString& name : scheme.keys()) {
        colours[name] = scheme[name].toString();
    }
    return colours;
}

QString rankColour(int rank) {
    const QJsonArray colours = tokenFile()["ranks"].toArray();
    return colours[rank % colours.size()].toString();
}

QString spanColour(SpanKind kind) {
    return tokenFile()["spans"][static_cast<int>(kind)].toString();
}

} // namespace paceline

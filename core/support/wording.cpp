#include "core/support/wording.h"

#include <QCoreApplication>
#include <QJsonArray>

#include <filesystem>

namespace paceline {
namespace {

/// Insertions, deletions, changes and swaps of neighbours.
qsizetype editDistance(const QString& a, const QString& b) {
    QList<QList<qsizetype>> cost(a.size() + 1, QList<qsizetype>(b.size() + 1));
    for (qsizetype i = 0; i <= a.size(); ++i) {
        for (qsizetype j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] =
                std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.size()][b.size()];
}

} // namespace

QString wording(const Message& message) {
    const QString pattern = QCoreApplication::translate(message.code.c_str(), message.text.c_str());
    Message worded{{}, {}, message.args};
    for (size_t index = 0; index < std::min(message.nested.size(), worded.args.size()); ++index) {
        if (!message.nested[index].text.empty()) {
            worded.args[index] = wording(message.nested[index]).toStdString();
        }
    }
    return QString::fromStdString(worded.filledInto(pattern.toStdString()));
}

QJsonObject toJson(const Message& message) {
    QJsonArray args;
    for (const std::string& arg : message.args) {
        args.append(QString::fromStdString(arg));
    }
    QJsonObject json = {{"code", message.code.c_str()}, {"text", message.text.c_str()}, {"args", args}};
    QJsonArray nested;
    for (const Message& inner : message.nested) {
        nested.append(toJson(inner));
    }
    if (!nested.isEmpty()) {
        json["nested"] = nested;
    }
    return json;
}

Message messageFromJson(const QJsonObject& json) {
    Message message{json["code"].toString().toStdString(), json["text"].toString().toStdString(), {}};
    for (const auto& arg : json["args"].toArray()) {
        message.args.push_back(arg.toString().toStdString());
    }
    for (const auto& inner : json["nested"].toArray()) {
        message.nested.push_back(messageFromJson(inner.toObject()));
    }
    return message;
}

Message reasonOf(const std::exception& error) {
    if (const auto* failure = dynamic_cast<const Failure*>(&error)) {
        return failure->reason();
    }
    if (const auto* onFile = dynamic_cast<const std::filesystem::filesystem_error*>(&error)) {
        return message("file_error", "Cannot use %1: %2. Check the path, its permissions and the free space.")
            .arg(onFile->path1().string())
            .arg(onFile->code().message());
    }
    return message("internal_error", "Paceline failed unexpectedly: %1").arg(error.what());
}

QString nearestName(const QString& typed, const QStringList& candidates) {
    const QString lower = typed.left(64).toLower();
    QString nearest;
    qsizetype least = std::max<qsizetype>(1, lower.size() / 3) + 1;
    for (const QString& candidate : candidates) {
        if (const qsizetype distance = editDistance(lower, candidate.toLower()); distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    if (!nearest.isEmpty() || lower.size() < 4) {
        return nearest;
    }
    const auto overlaps = [&](const QString& name) {
        return name.contains(lower) || (name.size() >= 4 && lower.contains(name));
    };
    const auto found = std::ranges::find_if(candidates, overlaps);
    return found == candidates.end() ? QString() : *found;
}

} // namespace paceline

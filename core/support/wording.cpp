#include "core/support/wording.h"

#include <QCoreApplication>

#include <algorithm>
#include <filesystem>

namespace paceline {
namespace {

/// The optimal string alignment distance: how many insertions, deletions, substitutions and swaps of neighbours turn
/// `a` into `b`.
qsizetype editDistance(const QString& a, const QString& b) {
    // cost[i][j] is the distance between the first i characters of a and the first j of b.
    QList<QList<qsizetype>> cost(a.size() + 1, QList<qsizetype>(b.size() + 1));
    for (qsizetype i = 0; i <= a.size(); ++i) {
        for (qsizetype j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const qsizetype substitutionCost = a[i - 1] == b[j - 1] ? 0 : 1;
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + substitutionCost});
            const bool areSwapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (areSwapped) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.size()][b.size()];
}

/// Allows one edit for every three characters, and at least one.
QString nearestByEditDistance(const QString& lowerCaseName, const QStringList& candidates) {
    const qsizetype maxEdits = std::max<qsizetype>(1, lowerCaseName.size() / 3);
    qsizetype bestDistance = maxEdits + 1;
    QString nearest;
    for (const QString& candidate : candidates) {
        const qsizetype distance = editDistance(lowerCaseName, candidate.toLower());
        if (distance < bestDistance) {
            bestDistance = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

/// Finds the first candidate that contains the name, or that the name contains.
QString nearestBySubstring(const QString& lowerCaseName, const QStringList& candidates) {
    constexpr qsizetype minSubstringLength = 4;
    if (lowerCaseName.size() < minSubstringLength) {
        return {};
    }
    for (const QString& candidate : candidates) {
        const bool isWithinName = candidate.size() >= minSubstringLength && lowerCaseName.contains(candidate);
        if (isWithinName || candidate.contains(lowerCaseName)) {
            return candidate;
        }
    }
    return {};
}

} // namespace

QString wording(const Message& message) {
    const QString pattern = QCoreApplication::translate(message.code.c_str(), message.text.c_str());
    Message translated{.code = {}, .text = {}, .args = message.args};
    for (size_t index = 0; index < std::min(message.nested.size(), translated.args.size()); ++index) {
        if (!message.nested[index].text.empty()) {
            translated.args[index] = wording(message.nested[index]).toStdString();
        }
    }
    return QString::fromStdString(translated.filledInto(pattern.toStdString()));
}

Message reasonOf(const std::exception& error) {
    if (const auto* failure = dynamic_cast<const Failure*>(&error)) {
        return failure->reason();
    }
    if (const auto* fileError = dynamic_cast<const std::filesystem::filesystem_error*>(&error)) {
        return message("file_error", "Cannot use %1: %2. Check the path, its permissions and the free space.")
            .arg(fileError->path1().string())
            .arg(fileError->code().message());
    }
    return message("internal_error", "Paceline failed unexpectedly: %1").arg(error.what());
}

QString nearestName(const QString& typed, const QStringList& candidates) {
    constexpr qsizetype maxComparedLength = 64;
    const QString lowerCaseName = typed.left(maxComparedLength).toLower();
    const QString nearest = nearestByEditDistance(lowerCaseName, candidates);
    return nearest.isEmpty() ? nearestBySubstring(lowerCaseName, candidates) : nearest;
}

} // namespace paceline

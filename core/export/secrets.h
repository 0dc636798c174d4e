#pragma once

#include "core/runs/directory/run_directory.h"

#include <QJsonValue>
#include <QStringList>

namespace paceline {

/// Masks tokens and passwords in text that the user may pass on, such as a report or a trace.
///
/// It first learns the values that look secret from the settings of one or more runs. It then masks those values
/// wherever they turn up, as in a log line or an error. It can't know a secret that the user's code read from
/// elsewhere. docs/reports.md lists the rules.
class Secrets {
public:
    static inline const QString mask = QStringLiteral("•••");

    /// Learns the secrets in the settings of all the run's attempts, hot patches and added hosts.
    void learn(const RunDirectory& run);
    /// Replaces each secret in the text by `mask`.
    [[nodiscard]] QString masked(const QString& text) const;

private:
    // In these, `publicText` is text that a report shows in any case, so masking a part of it would protect nothing.
    void learnSetting(const QString& name, const QJsonValue& value, const QString& publicText);
    void learnList(const QString& name, const QJsonArray& items, const QString& publicText);
    void learnVariable(const QString& name, const QString& value, const QString& publicText);

    void learnText(const QString& name, const QString& value);
    void learnWorkloadConfig(const QString& json);

    void addSecret(const QString& value);
    void addSpellings(const QString& value, qsizetype minLength);

    QStringList values_; ///< All texts to mask.
    /// The secrets that look generated. Even their beginning or their end is masked, as in a message that was cut
    /// short.
    QStringList generatedKeys_;
};

} // namespace paceline

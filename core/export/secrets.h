#pragma once

#include "core/runs/series/run_data.h"

namespace paceline {

/// Keeps the secrets of some runs' settings out of text that will be sent on. docs/reports.md has the rules.
class Secrets {
public:
    static inline const QString mask = QStringLiteral("•••");

    /// Learns those of every attempt and patch of the run.
    void learn(const RunDirectory& run);
    [[nodiscard]] QString masked(const QString& text) const;

private:
    void learn(const QJsonValue& value, const QString& name, const QString& open);
    void learnVariable(const QString& name, const QString& value, const QString& open);
    void learnText(const QString& name, const QString& value);
    void add(const QString& value, qsizetype shortest);
    void addSecret(const QString& value);

    QStringList values_;
    QStringList keys_; ///< Those of them whose beginning or end alone is masked too, as in a message cut short.
};

} // namespace paceline

#pragma once

#include "core/runs/summary/run_list.h"

#include <QCoreApplication>

namespace paceline {

/// A table that compares several runs: the settings in which they differ, and their results. Each row has a cell for
/// each run, in the order of `runs`.
class Comparison {
    Q_DECLARE_TR_FUNCTIONS(paceline::Comparison)

public:
    /// One setting or one result, across the runs.
    struct Row {
        QString label = {}; ///< A setting's key, or a result's name in the user's language.
        QStringList cells = {};
        QList<QJsonValue> values = {}; ///< Only a setting has these. The value is null for a run that lacks it.
        /// The index of the best run. It is set only if several runs have finished and one of them leads.
        std::optional<qsizetype> best = {};
    };

    explicit Comparison(std::vector<ListedRun> compared);

    /// What `compare --json` prints.
    [[nodiscard]] QJsonObject toJson() const;

    std::vector<ListedRun> runs;
    QStringList titles; ///< A short, distinct title for each run.
    /// The settings that differ. A value in an `env` is hidden, and its cells show only which runs share it.
    QList<Row> settings;
    QList<Row> outcomes; ///< The results. One that no run has is left out.

private:
    enum class Better : uint8_t { Lower, Higher, Neither };

    void addSettings();
    void addOutcome(const QString& label, Figure RunFigures::* figure, Better better, QString (*format)(Figure));
};

} // namespace paceline

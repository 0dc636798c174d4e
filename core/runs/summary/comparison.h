#pragma once

#include "core/runs/summary/run_list.h"

#include <QCoreApplication>

namespace paceline {

/// What sets some runs apart. Each row has a cell for each run, in their order.
class Comparison {
    Q_DECLARE_TR_FUNCTIONS(paceline::Comparison)

public:
    struct Row {
        QString label; ///< A setting's key, or an outcome's name in the user's language.
        QStringList cells;
        QList<QJsonValue> values = {};      ///< Of a setting: null where a run has none.
        std::optional<qsizetype> best = {}; ///< Among the runs that have finished, if there are several and one leads.
    };

    explicit Comparison(std::vector<ListedRun> compared);

    /// What `compare --json` prints.
    [[nodiscard]] QJsonObject toJson() const;

    std::vector<ListedRun> runs;
    QStringList titles;  ///< Short, and distinct.
    QList<Row> settings; ///< Those that differ. A value in an `env` shows only which runs share it.
    QList<Row> outcomes; ///< Without those that no run has.

private:
    void addSettings();
    /// `sign` is 1 if more is better, -1 if less is, and 0 if neither.
    void addOutcome(const QString& label, Figure RunFigures::* figure, int sign, QString (*text)(Figure));
};

} // namespace paceline

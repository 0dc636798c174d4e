#pragma once

#include "core/base/message.h"

#include <QList>
#include <QString>

namespace paceline {

/// Something wrong with a run file, or worth a warning.
struct Problem {
    /// The line of a setting that came from --set.
    static constexpr int overrideLine = -1;

    QString key;  ///< Such as cluster.hosts[1].devices. Empty for the file as a whole.
    int line = 0; ///< From 1; 0 if there is none.
    Message message;
    bool warning = false;
};

using Problems = QList<Problem>;

inline qsizetype errorCount(const Problems& problems) {
    return std::ranges::count(problems, false, &Problem::warning);
}

/// One line: "run.yaml:7: training.lr: Must be ...".
QString describe(const Problem& problem, const QString& file);

} // namespace paceline

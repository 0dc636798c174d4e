#pragma once

// The errors and warnings that reading and validating a run file produce.

#include "core/base/message.h"

#include <QList>
#include <QString>

#include <algorithm>

namespace paceline {

/// An error or a warning about a run file, with the setting and the line that it concerns.
struct Problem {
    /// The `line` of a setting that came from --set.
    static constexpr int overrideLine = -1;

    QString key = {}; ///< Such as cluster.hosts[1].devices. It is empty for the file as a whole.
    int line = 0;     ///< Lines count from 1, and 0 means none.
    Message message = {};
    bool warning = false;
};

using Problems = QList<Problem>;

inline qsizetype errorCount(const Problems& problems) {
    return std::ranges::count(problems, false, &Problem::warning);
}

/// Formats a problem on one line, such as "run.yaml:7: training.lr: Must be ...".
QString describe(const Problem& problem, const QString& file);

} // namespace paceline

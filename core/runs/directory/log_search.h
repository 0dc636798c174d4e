#pragma once

// Searches what a run's ranks have printed.

#include "core/runs/directory/run_directory.h"

#include <QList>

#include <stop_token>
#include <vector>

namespace paceline {

/// One line of a rank's log. Of a very long line, only the text around the match is kept.
struct LogLine {
    int attempt = 0;
    int rank = 0;
    QString text;
};

/// The result of a search.
struct LogMatches {
    std::vector<LogLine> lines; ///< Sorted by rank. If there are too many, each rank keeps its last ones.
    qint64 count = 0;           ///< All matching lines, including those that were left out.
};

/// Finds the lines that contain `needle`, ignoring case, in the logs of `ranks` from attempt 1 to `lastAttempt`. The
/// logs are streamed, so they may have any size. At most `maxLines` lines are kept.
LogMatches searchLogs(const RunDirectory& run, int lastAttempt, const QList<int>& ranks, const QString& needle,
                      size_t maxLines, const std::stop_token& cancelled = {});

} // namespace paceline

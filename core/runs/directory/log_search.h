#pragma once

#include "core/runs/directory/run_directory.h"

#include <stop_token>
#include <vector>

namespace paceline {

struct LogLine {
    int attempt = 0;
    int rank = 0;
    QString text;
};

struct LogMatches {
    std::vector<LogLine> lines; ///< Rank by rank. If they are too many, each rank's last.
    qint64 count = 0;
};

/// The lines that hold `needle`, in any case, in all that `ranks` printed in attempts 1 to `attempts`. Logs of any
/// size are streamed, and at most `most` lines kept.
LogMatches searchLogs(const RunDirectory& run, int attempts, const QList<int>& ranks, const QString& needle,
                      size_t most, const std::stop_token& cancelled = {});

} // namespace paceline

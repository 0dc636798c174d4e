#pragma once

#include "core/journal/run_directory.h"

#include <deque>
#include <stop_token>

namespace paceline {

struct LogLine {
    int attempt = 0;
    int rank = 0;
    QString text;
};

struct LogMatches {
    std::deque<LogLine> lines; ///< The last of them, by attempt and then by rank.
    qint64 count = 0;
};

/// The lines that hold `needle`, in any case, in all that `ranks` printed in attempts 1 to `attempts`. Logs of any
/// size are streamed, and at most `most` lines kept.
LogMatches searchLogs(const RunDirectory& run, int attempts, const QList<int>& ranks, const QString& needle,
                      size_t most, const std::stop_token& cancelled = {});

} // namespace paceline

#include "core/journal/log_search.h"

#include <QFile>
#include <QStringMatcher>

namespace paceline {

LogMatches searchLogs(const RunDirectory& run, int attempts, const QList<int>& ranks, const QString& needle,
                      size_t most, const std::stop_token& cancelled) {
    constexpr qsizetype longestRead = 1 << 20;
    constexpr qsizetype longestShown = 1000;
    const QStringMatcher matcher(needle, Qt::CaseInsensitive);
    QByteArray buffer(longestRead, Qt::Uninitialized);
    LogMatches matches;
    for (int attempt = 1; attempt <= attempts; ++attempt) {
        for (const int rank : ranks) {
            QFile file(run.rankFile(attempt, rank, "log"));
            for (bool open = file.open(QFile::ReadOnly); open && !cancelled.stop_requested();) {
                const qint64 length = file.readLine(buffer.data(), buffer.size());
                open = length > 0;
                const QString read = QString::fromUtf8(buffer.data(), std::max<qint64>(0, length));
                // A progress bar ends its lines with a carriage return.
                for (const QStringView line : read.tokenize(u'\r', Qt::SkipEmptyParts)) {
                    if (const qsizetype place = matcher.indexIn(line); place >= 0) {
                        const qsizetype start = std::max<qsizetype>(0, place - longestShown / 2);
                        matches.lines.push_back({attempt, rank, line.mid(start, longestShown).trimmed().toString()});
                        ++matches.count;
                    }
                    if (matches.lines.size() > most) {
                        matches.lines.pop_front();
                    }
                }
            }
        }
    }
    return matches;
}

} // namespace paceline

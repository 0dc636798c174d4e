#include "core/runs/directory/log_search.h"

#include <QFile>
#include <QStringMatcher>

#include <algorithm>
#include <deque>
#include <map>

namespace paceline {
namespace {

using LogLinesByRank = std::map<int, std::deque<LogLine>>;

/// Calls `visit` with each line of a log. A line that is longer than `buffer` arrives as several.
template <typename Visit>
void forEachLogLine(const QString& path, QByteArray& buffer, const std::stop_token& cancelled, const Visit& visit) {
    QFile file(path);
    if (!file.open(QFile::ReadOnly)) {
        return;
    }
    while (!cancelled.stop_requested()) {
        const qint64 length = file.readLine(buffer.data(), buffer.size());
        if (length <= 0) {
            return;
        }
        const QString text = QString::fromUtf8(buffer.data(), length);
        // A progress bar ends its lines with a carriage return.
        for (const QStringView line : text.tokenize(u'\r', Qt::SkipEmptyParts)) {
            visit(line);
        }
    }
}

/// Drops each rank's oldest lines until at most `maxLines` remain in all. The ranks get equal quotas, and a rank with
/// few lines leaves the rest of its quota to the others.
void trimToFairShares(LogLinesByRank& linesByRank, size_t maxLines) {
    std::vector<std::deque<LogLine>*> fewestFirst;
    for (auto& [rank, lines] : linesByRank) {
        fewestFirst.push_back(&lines);
    }
    std::ranges::sort(fewestFirst, {}, [](const std::deque<LogLine>* lines) { return lines->size(); });

    size_t linesLeft = maxLines;
    size_t ranksLeft = fewestFirst.size();
    for (std::deque<LogLine>* lines : fewestFirst) {
        const size_t kept = std::min(lines->size(), linesLeft / ranksLeft);
        lines->erase(lines->begin(), lines->end() - static_cast<ptrdiff_t>(kept));
        linesLeft -= kept;
        --ranksLeft;
    }
}

} // namespace

LogMatches searchLogs(const RunDirectory& run, int lastAttempt, const QList<int>& ranks, const QString& needle,
                      size_t maxLines, const std::stop_token& cancelled) {
    constexpr qsizetype bufferBytes = 1 << 20;
    constexpr qsizetype maxShownLength = 1000;
    const QStringMatcher matcher(needle, Qt::CaseInsensitive);
    QByteArray buffer(bufferBytes, Qt::Uninitialized);
    LogMatches matches;
    LogLinesByRank linesByRank;
    for (int attempt = 1; attempt <= lastAttempt; ++attempt) {
        for (const int rank : ranks) {
            std::deque<LogLine>& lines = linesByRank[rank];
            forEachLogLine(run.rankFile(attempt, rank, "log"), buffer, cancelled, [&](QStringView line) {
                const qsizetype position = matcher.indexIn(line);
                if (position < 0) {
                    return;
                }
                const qsizetype start = std::max<qsizetype>(0, position - maxShownLength / 2);
                lines.push_back({attempt, rank, line.mid(start, maxShownLength).trimmed().toString()});
                ++matches.count;
                if (lines.size() > maxLines) {
                    lines.pop_front();
                }
            });
        }
    }
    trimToFairShares(linesByRank, maxLines);
    for (const auto& [rank, lines] : linesByRank) {
        matches.lines.insert(matches.lines.end(), lines.begin(), lines.end());
    }
    return matches;
}

} // namespace paceline

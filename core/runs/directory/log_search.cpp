#include "core/runs/directory/log_search.h"

#include <QFile>
#include <QStringMatcher>

#include <deque>
#include <map>

namespace paceline {

LogMatches searchLogs(const RunDirectory& run, int attempts, const QList<int>& ranks, const QString& needle,
                      size_t most, const std::stop_token& cancelled) {
    constexpr qsizetype longestRead = 1 << 20;
    constexpr qsizetype longestShown = 1000;
    const QStringMatcher matcher(needle, Qt::CaseInsensitive);
    QByteArray buffer(longestRead, Qt::Uninitialized);
    LogMatches matches;
    std::map<int, std::deque<LogLine>> byRank;
    for (int attempt = 1; attempt <= attempts; ++attempt) {
        for (const int rank : ranks) {
            std::deque<LogLine>& own = byRank[rank];
            QFile file(run.rankFile(attempt, rank, "log"));
            for (bool open = file.open(QFile::ReadOnly); open && !cancelled.stop_requested();) {
                const qint64 length = file.readLine(buffer.data(), buffer.size());
                open = length > 0;
                const QString read = QString::fromUtf8(buffer.data(), std::max<qint64>(0, length));
                // A progress bar ends its lines with a carriage return.
                for (const QStringView line : read.tokenize(u'\r', Qt::SkipEmptyParts)) {
                    if (const qsizetype place = matcher.indexIn(line); place >= 0) {
                        const qsizetype start = std::max<qsizetype>(0, place - longestShown / 2);
                        own.push_back({attempt, rank, line.mid(start, longestShown).trimmed().toString()});
                        ++matches.count;
                    }
                    if (own.size() > most) {
                        own.pop_front();
                    }
                }
            }
        }
    }
    // Those with few lines leave their share to the others.
    std::vector<std::deque<LogLine>*> fewestFirst;
    std::ranges::transform(byRank, std::back_inserter(fewestFirst), [](auto& rank) { return &rank.second; });
    std::ranges::sort(fewestFirst, {}, [](const auto* own) { return own->size(); });
    for (size_t left = fewestFirst.size(); std::deque<LogLine> * own : fewestFirst) {
        const size_t share = std::min(own->size(), most / left--);
        own->erase(own->begin(), own->end() - static_cast<ptrdiff_t>(share));
        most -= share;
    }
    for (const auto& [rank, own] : byRank) {
        matches.lines.insert(matches.lines.end(), own.begin(), own.end());
    }
    return matches;
}

} // namespace paceline

#include "app/cli/common/progress_view.h"

#include "app/cli/common/run_printing.h"
#include "app/cli/common/terminal.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

#include <algorithm>
#include <iostream>

namespace paceline {
namespace {

/// The entries to show to a user who starts to watch a run. They are the last attempt's warnings and errors, and its
/// latest notes, in the order of time.
std::vector<LogEntry> recentLogEntries(const RunState& state) {
    constexpr size_t recentCount = 20;
    std::vector<LogEntry> entries;
    for (const LogEntry& entry : state.eventLog) {
        if (entry.seconds >= state.requestSeconds) {
            entries.push_back(entry);
        }
    }
    std::ranges::stable_sort(entries, {}, &LogEntry::seconds);
    if (entries.size() > recentCount) {
        const double recentSince = entries[entries.size() - recentCount].seconds;
        std::erase_if(entries, [&](const LogEntry& entry) {
            return entry.seconds < recentSince && entry.severity == LogEntry::Severity::Note;
        });
    }
    return entries;
}

} // namespace

ProgressView::ProgressView(const RunData& data)
    : data_(data), unprintedEntries_(recentLogEntries(data.state())), seenEntries_(data.state().eventLog.size()) {}

void ProgressView::update() {
    constexpr std::chrono::seconds plainLineInterval{5};
    printNewEntries();
    const RunState& state = data_.state();
    if (state.stage() != RunStage::Running || state.step == 0) {
        return;
    }
    const int columns = terminalColumns();
    if (columns > 0) {
        drawBar(columns);
    } else if (nextPlainLine_.hasExpired()) {
        printLine(progressText(data_));
        nextPlainLine_ = QDeadlineTimer(plainLineInterval);
    }
}

void ProgressView::printAboveBar(const QString& text) {
    eraseBar();
    printLine(text);
}

void ProgressView::eraseBar() {
    if (barIsShown_) {
        std::cout << '\r' << eraseToEndOfLine << std::flush;
        barIsShown_ = false;
    }
}

void ProgressView::printNewEntries() {
    const std::vector<LogEntry>& log = data_.state().eventLog;
    unprintedEntries_.insert(unprintedEntries_.end(), log.begin() + static_cast<ptrdiff_t>(seenEntries_), log.end());
    seenEntries_ = log.size();
    // The log is in the order in which its journals were read.
    std::ranges::stable_sort(unprintedEntries_, {}, &LogEntry::seconds);
    for (const LogEntry& entry : unprintedEntries_) {
        if (entry.severity == LogEntry::Severity::Error) {
            continue;
        }
        QString text = wording(entry.message);
        if (!entry.detail.isEmpty()) {
            text += "\n" + indented(entry.detail);
        }
        printAboveBar(text);
    }
    unprintedEntries_.clear();
}

void ProgressView::drawBar(int columns) {
    constexpr int columnsForText = 80;
    constexpr int minBarColumns = 8;
    constexpr int maxBarColumns = 30;
    QString line = progressText(data_);
    const bool lengthIsKnown = data_.state().totalSteps > 0;
    if (lengthIsKnown) {
        const double fractionDone = Summary(data_).fractionDone;
        const int barColumns = std::clamp(columns - columnsForText, minBarColumns, maxBarColumns);
        const auto filledColumns = static_cast<int>(fractionDone * barColumns);
        const QString bar = QString(filledColumns, u'█') + QString(barColumns - filledColumns, u'░');
        line = bar + " " + percentText(fractionDone) + " " + line;
    }
    // A line that wrapped could not be redrawn in place.
    while (displayWidth(line) >= columns) {
        line.chop(1);
    }
    std::cout << '\r' << line.toStdString() << eraseToEndOfLine << std::flush;
    barIsShown_ = true;
}

} // namespace paceline

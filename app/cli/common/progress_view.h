#pragma once

#include "core/runs/series/run_data.h"

#include <QDeadlineTimer>

namespace paceline {

/// Prints a live run's event log and its progress on standard output.
///
/// On a terminal, the progress is a bar on the last line, which is redrawn in place. In a pipe or a file, it is a plain
/// line every few seconds.
class ProgressView {
public:
    /// The view starts with the recent log entries of the run's last attempt. `data` must outlive it.
    explicit ProgressView(const RunData& data);

    /// Prints the log entries that `data` has gained, and then the progress. Errors are left out, as printOutcome()
    /// explains a failure when the run has ended.
    void update();
    /// Prints a line above the bar.
    void printAboveBar(const QString& text);
    void eraseBar();

private:
    void printNewEntries();
    void drawBar(int columns);

    const RunData& data_;
    std::vector<LogEntry> unprintedEntries_;
    size_t seenEntries_ = 0; ///< How many entries of the event log have been printed, skipped or queued for printing.
    bool barIsShown_ = false;
    QDeadlineTimer nextPlainLine_{0};
};

} // namespace paceline

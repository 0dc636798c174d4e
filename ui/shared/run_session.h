#pragma once

#include "core/runs/summary/summary.h"

#include <QFileSystemWatcher>

#include <condition_variable>
#include <thread>

namespace paceline {

/// Keeps the data of one run up to date for as long as the window shows that run.
///
/// A reader thread decodes the run's journals in blocks of 128 KB, and posts each batch to the GUI thread, which alone
/// touches the RunData. While the run is live, the reader looks for more four times a second, which is therefore how
/// often the charts are redrawn. Once the run is over, it sleeps until inotify reports a change to the supervisor's
/// journal.
class RunSession : public QObject {
    Q_OBJECT

public:
    explicit RunSession(const RunDirectory& run);

    [[nodiscard]] const RunData& data() const { return data_; }
    /// The summary is cached until the data change, because for a finished run it takes a pass over all rounds.
    [[nodiscard]] const Summary& summary() const;
    /// False until the reader has caught up with the journals for the first time.
    [[nodiscard]] bool isLoaded() const { return isLoaded_; }
    /// The error that stopped the reader, if there was one.
    [[nodiscard]] const std::optional<Message>& error() const { return error_; }
    /// Wakes the reader. Call it after sending a command to the run.
    void refresh();

Q_SIGNALS:
    /// Is emitted when the reader has caught up with new data, and now and then while it reads a long run.
    void changed();

private:
    /// Which of a run's processes may still write to its journals. RunUpdate explains the members.
    struct Liveness {
        bool supervised = false;
        bool ranksRemain = false;

        bool operator==(const Liveness&) const = default;
    };

    // These functions run on the reader thread.
    void followRun(const RunDirectory& run, const std::stop_token& closing);
    /// Reads all that is new. `liveness` is what the last read found, and is empty before the first.
    void catchUp(RunReader& reader, std::optional<Liveness>& liveness, const std::stop_token& closing);
    /// Blocks while the GUI thread is two batches behind, so that a long run isn't in memory twice.
    void postUpdate(RunUpdate update, const std::stop_token& closing);
    void waitForChange(Liveness liveness, const std::stop_token& closing);

    // Only the GUI thread uses these members.
    RunData data_;
    mutable std::optional<Summary> summary_;
    bool isLoaded_ = false;
    std::optional<Message> error_;
    QFileSystemWatcher watcher_;

    std::mutex mutex_; ///< Guards `refreshRequested_` and `pendingUpdates_`.
    std::condition_variable_any wakeReader_;
    bool refreshRequested_ = false;
    int pendingUpdates_ = 0;
    std::atomic<bool> isJournalWatched_ = false;
    std::jthread readerThread_; ///< It is the last member, so that it starts after the others and ends before them.
};

} // namespace paceline

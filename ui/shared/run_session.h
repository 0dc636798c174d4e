#pragma once

#include "core/runs/summary/summary.h"

#include <QFileSystemWatcher>

#include <condition_variable>
#include <thread>

namespace paceline {

/// A run that the window shows. A thread reads and decodes its journals, and hands them over in batches. It
/// sleeps while the run is over, until the supervisor's journal changes.
class RunSession : public QObject {
    Q_OBJECT

public:
    explicit RunSession(const RunDirectory& run);

    [[nodiscard]] const RunData& data() const { return data_; }
    /// Kept until the data change: for a run that is over, it takes a pass over all its rounds.
    [[nodiscard]] const Summary& summary() const;
    /// False until all that was there on opening has been read.
    [[nodiscard]] bool isLoaded() const { return loaded_; }
    /// Why reading ended, if it did.
    [[nodiscard]] const std::optional<Message>& error() const { return error_; }
    /// Looks at the run now, as after a command.
    void refresh();

Q_SIGNALS:
    /// Also now and then during a long first reading.
    void changed();

private:
    void read(const RunDirectory& run, const std::stop_token& closing);
    /// Waits while the window is behind, so that a long run isn't in memory twice.
    void syncState(RunUpdate update, const std::stop_token& closing);
    void sleep(std::optional<std::chrono::milliseconds> longest, const std::stop_token& closing);

    RunData data_;
    mutable std::optional<Summary> summary_;
    bool loaded_ = false;
    std::optional<Message> error_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    bool woken_ = false;
    int unapplied_ = 0;
    QFileSystemWatcher watcher_;
    std::atomic<bool> watched_ = false;
    std::jthread reader_;
};

} // namespace paceline

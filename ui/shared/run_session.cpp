#include "ui/shared/run_session.h"

#include "core/support/wording.h"

namespace paceline {

using namespace std::chrono_literals;

RunSession::RunSession(const RunDirectory& run)
    : data_(run), readerThread_([this, run](const std::stop_token& closing) { followRun(run, closing); }) {
    isJournalWatched_ = watcher_.addPath(run.journal());
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &RunSession::refresh);
    refresh(); // The journal may have grown between the reader's first read and the start of the watch.
}

const Summary& RunSession::summary() const {
    if (!summary_) {
        summary_.emplace(data_);
    }
    return *summary_;
}

void RunSession::refresh() {
    const std::lock_guard lock(mutex_);
    refreshRequested_ = true;
    wakeReader_.notify_one();
}

void RunSession::followRun(const RunDirectory& run, const std::stop_token& closing) {
    try {
        RunReader reader(run);
        std::optional<Liveness> liveness;
        while (!closing.stop_requested()) {
            catchUp(reader, liveness, closing);
            waitForChange(liveness.value_or(Liveness()), closing);
        }
    } catch (const std::exception& error) {
        QMetaObject::invokeMethod(this, [this, reason = reasonOf(error)] {
            error_ = reason;
            Q_EMIT changed();
        });
    }
}

void RunSession::catchUp(RunReader& reader, std::optional<Liveness>& liveness, const std::stop_token& closing) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    // A long read shows its progress, but at growing intervals, so that redrawing doesn't slow it down much. A run that
    // has just been opened shows its first batch at once.
    constexpr auto minRedrawInterval = 500ms;
    Clock::duration nextRedrawAfter = liveness ? minRedrawInterval : 0ms;

    bool hasChanged = false;
    bool hasMore = true;
    while (hasMore && !closing.stop_requested()) {
        RunUpdate update = reader.read();
        hasMore = !update.journals.empty();
        const Liveness newLiveness{.supervised = update.supervised, .ranksRemain = update.ranksRemain};
        if (hasMore || liveness != newLiveness) {
            hasChanged = true;
        }
        liveness = newLiveness;
        if (hasChanged) {
            postUpdate(std::move(update), closing);
        }
        if (hasMore && Clock::now() - start > nextRedrawAfter) {
            nextRedrawAfter = minRedrawInterval + 3 * (Clock::now() - start);
            QMetaObject::invokeMethod(this, &RunSession::changed);
        }
    }
    if (hasChanged) {
        QMetaObject::invokeMethod(this, [this] {
            isLoaded_ = true;
            Q_EMIT changed();
        });
    }
}

void RunSession::postUpdate(RunUpdate update, const std::stop_token& closing) {
    constexpr int maxPendingUpdates = 2;
    std::unique_lock lock(mutex_);
    wakeReader_.wait(lock, closing, [this] { return pendingUpdates_ < maxPendingUpdates; });
    ++pendingUpdates_;
    QMetaObject::invokeMethod(this, [this, posted = std::make_shared<const RunUpdate>(std::move(update))] {
        summary_.reset();
        data_.apply(*posted);
        const std::lock_guard guiLock(mutex_);
        --pendingUpdates_;
        wakeReader_.notify_one();
    });
}

void RunSession::waitForChange(Liveness liveness, const std::stop_token& closing) {
    constexpr auto livePollInterval = 250ms;
    constexpr auto slowPollInterval = 2s;
    const auto isRefreshRequested = [this] { return refreshRequested_; };
    std::unique_lock lock(mutex_);
    if (liveness.supervised) {
        wakeReader_.wait_for(lock, closing, livePollInterval, isRefreshRequested);
    } else if (liveness.ranksRemain || !isJournalWatched_) {
        // Ranks on this machine may go on writing without a supervisor, and their journals aren't watched.
        wakeReader_.wait_for(lock, closing, slowPollInterval, isRefreshRequested);
    } else {
        // Only a new supervisor can change the run, and it writes to the watched journal first.
        wakeReader_.wait(lock, closing, isRefreshRequested);
    }
    refreshRequested_ = false;
}

} // namespace paceline

#include "ui/shared/run_session.h"

#include "core/support/wording.h"

namespace paceline {

using namespace std::chrono_literals;

RunSession::RunSession(const RunDirectory& run)
    : data_(run), reader_([this, run](const std::stop_token& closing) {
          try {
              read(run, closing);
          } catch (const std::exception& error) {
              QMetaObject::invokeMethod(this, [this, reason = reasonOf(error)] {
                  error_ = reason;
                  Q_EMIT changed();
              });
          }
      }) {
    watched_ = watcher_.addPath(run.journal());
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &RunSession::refresh);
    refresh(); // For what was written before the watch began.
}

const Summary& RunSession::summary() const {
    return summary_ ? *summary_ : summary_.emplace(data_);
}

void RunSession::refresh() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    wake_.notify_one();
}

void RunSession::syncState(RunUpdate update, const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, closing, [this] { return unapplied_ < 2; });
    ++unapplied_;
    QMetaObject::invokeMethod(this, [this, own = std::make_shared<const RunUpdate>(std::move(update))] {
        summary_.reset();
        data_.apply(*own);
        const std::lock_guard applied(mutex_);
        --unapplied_;
        wake_.notify_one();
    });
}

void RunSession::sleep(std::optional<std::chrono::milliseconds> longest, const std::stop_token& closing) {
    const auto woken = [this] { return std::exchange(woken_, false); };
    std::unique_lock lock(mutex_);
    longest ? wake_.wait_for(lock, closing, *longest, woken) : wake_.wait(lock, closing, woken);
}

void RunSession::read(const RunDirectory& run, const std::stop_token& closing) {
    using Clock = std::chrono::steady_clock;
    RunReader reader(run);
    std::optional<std::pair<bool, bool>> incarnation;
    while (!closing.stop_requested()) {
        bool news = false;
        const Clock::time_point start = Clock::now();
        Clock::duration nextPicture = incarnation ? 500ms : 0ms;
        for (bool more = true; more && !closing.stop_requested();) {
            RunUpdate update = reader.read();
            more = !update.parts.empty();
            news = news || more || incarnation != std::pair(update.supervised, update.ranksRemain);
            incarnation = {update.supervised, update.ranksRemain};
            if (news) {
                syncState(std::move(update), closing);
            }
            if (more && Clock::now() - start > nextPicture) {
                nextPicture = 500ms + 3 * (Clock::now() - start);
                QMetaObject::invokeMethod(this, &RunSession::changed);
            }
        }
        if (news) {
            QMetaObject::invokeMethod(this, [this] {
                loaded_ = true;
                Q_EMIT changed();
            });
        }
        // Without a supervisor, ranks on this machine may still be writing; a new one writes its journal first.
        const auto [supervised, ranksRemain] = incarnation.value_or(std::pair(false, false));
        sleep(supervised ? 250ms : ranksRemain || !watched_ ? std::optional(2000ms) : std::nullopt, closing);
    }
}

} // namespace paceline

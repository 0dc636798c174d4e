#include "core/recording/heartbeat.h"

namespace paceline {

Heartbeat::Heartbeat(Recorder& recorder, Seconds period, Seconds stuckAfter, std::function<void()> onStuck)
    : recorder_(recorder), stuckAfter_(stuckAfter), onStuck_(std::move(onStuck)), thread_([this, period] {
          std::unique_lock lock(mutex_);
          do {
              beat();
          } while (!wake_.wait_for(lock, period, [this] { return closing_; }));
      }) {}

Heartbeat::~Heartbeat() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Heartbeat::enterGeneration(int number) {
    const std::lock_guard lock(mutex_);
    collectiveCount_ = int64_t{number} << 36U;
}

double Heartbeat::waitedSeconds() {
    const std::lock_guard lock(mutex_);
    return waitingSince_ ? Seconds(std::chrono::steady_clock::now() - waitBegan_).count() : 0;
}

void Heartbeat::beat() {
    const auto now = std::chrono::steady_clock::now();
    if (moved_.exchange(false) || waitingSince_) {
        lastMove_ = now;
    }
    JsonText fields;
    fields.add("span", static_cast<int>(phase_.load())).add("meetings", collectiveCount_);
    if (waitingSince_) {
        fields.add("waiting_since", *waitingSince_);
    }
    // A beat after the call, so that whoever reads of it also finds what the call has left.
    const bool stuck = now - lastMove_ >= stuckAfter_;
    if (std::exchange(stuck_, stuck) && stuck) {
        fields.add("stuck_for", Seconds(now - lastMove_).count());
    } else if (stuck) {
        onStuck_();
    }
    recorder_.event("pulse", fields);
}

Heartbeat::CollectiveScope::CollectiveScope(Heartbeat& heartbeat, bool counted) : counted_(counted) {
    if (std::this_thread::get_id() != heartbeat.trainingThread_) {
        return;
    }
    const std::lock_guard lock(heartbeat.mutex_);
    if (!heartbeat.waitingSince_) {
        heartbeat.waitingSince_ = heartbeat.recorder_.now();
        heartbeat.waitBegan_ = std::chrono::steady_clock::now();
        heartbeat_ = &heartbeat;
    }
}

Heartbeat::CollectiveScope::~CollectiveScope() {
    if (heartbeat_ != nullptr) {
        const std::lock_guard lock(heartbeat_->mutex_);
        heartbeat_->waitingSince_.reset();
        heartbeat_->moved_ = true;
        heartbeat_->collectiveCount_ += counted_ ? 1 : 0;
    }
}

} // namespace paceline

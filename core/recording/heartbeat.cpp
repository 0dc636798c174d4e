#include "core/recording/heartbeat.h"

namespace paceline {

Heartbeat::Heartbeat(Recorder& recorder, Seconds period, Seconds stuckAfter, std::function<void()> onStuck)
    : recorder_(recorder), stuckAfter_(stuckAfter), onStuck_(std::move(onStuck)),
      thread_([this, period] { beatUntilClosed(period); }) {}

Heartbeat::~Heartbeat() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Heartbeat::enterGeneration(int generation) {
    // The generation goes into the high bits, so a rank that is still in an earlier generation counts as behind.
    constexpr unsigned countBits = 36;
    const std::lock_guard lock(mutex_);
    collectiveCount_ = int64_t{generation} << countBits;
}

double Heartbeat::waitedSeconds() {
    const std::lock_guard lock(mutex_);
    return waitingSince_ ? Seconds(std::chrono::steady_clock::now() - waitBegan_).count() : 0;
}

void Heartbeat::beatUntilClosed(Seconds period) {
    std::unique_lock lock(mutex_);
    do {
        beat();
        wake_.wait_for(lock, period, [this] { return closing_; });
    } while (!closing_);
}

void Heartbeat::beat() {
    const auto now = std::chrono::steady_clock::now();
    const bool madeProgress = madeProgress_.exchange(false);
    if (madeProgress || waitingSince_) {
        lastProgress_ = now;
    }
    HeartbeatEvent event{
        .span = static_cast<int>(phase_.load()), .collectiveCount = collectiveCount_, .waitingSince = waitingSince_};
    // The journal reports a hang one beat after onStuck_(), so that a reader also finds what that call has written.
    const bool isStuck = now - lastProgress_ >= stuckAfter_;
    if (isStuck && wasStuck_) {
        event.stuckFor = Seconds(now - lastProgress_).count();
    } else if (isStuck) {
        onStuck_();
    }
    wasStuck_ = isStuck;
    recorder_.event(event);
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
        heartbeat_->madeProgress_ = true;
        if (counted_) {
            ++heartbeat_->collectiveCount_;
        }
    }
}

} // namespace paceline

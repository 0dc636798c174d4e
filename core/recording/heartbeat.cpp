#include "core/recording/heartbeat.h"

namespace paceline {

Pulse::Pulse(Recorder& recorder, Seconds period, Seconds stuckAfter, std::function<void()> onStuck)
    : recorder_(recorder), stuckAfter_(stuckAfter), onStuck_(std::move(onStuck)), thread_([this, period] {
          std::unique_lock lock(mutex_);
          do {
              beat();
          } while (!wake_.wait_for(lock, period, [this] { return closing_; }));
      }) {}

Pulse::~Pulse() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Pulse::enterGeneration(int number) {
    const std::lock_guard lock(mutex_);
    meetings_ = int64_t{number} << 36U;
}

double Pulse::waitedSeconds() {
    const std::lock_guard lock(mutex_);
    return waitingSince_ ? Seconds(std::chrono::steady_clock::now() - waitBegan_).count() : 0;
}

void Pulse::beat() {
    const auto now = std::chrono::steady_clock::now();
    if (moved_.exchange(false) || waitingSince_) {
        lastMove_ = now;
    }
    JsonText fields;
    fields.add("span", static_cast<int>(phase_.load())).add("meetings", meetings_);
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

Pulse::Meeting::Meeting(Pulse& pulse, bool counted) : counted_(counted) {
    if (std::this_thread::get_id() != pulse.trainingThread_) {
        return;
    }
    const std::lock_guard lock(pulse.mutex_);
    if (!pulse.waitingSince_) {
        pulse.waitingSince_ = pulse.recorder_.now();
        pulse.waitBegan_ = std::chrono::steady_clock::now();
        pulse_ = &pulse;
    }
}

Pulse::Meeting::~Meeting() {
    if (pulse_ != nullptr) {
        const std::lock_guard lock(pulse_->mutex_);
        pulse_->waitingSince_.reset();
        pulse_->moved_ = true;
        pulse_->meetings_ += counted_ ? 1 : 0;
    }
}

} // namespace paceline

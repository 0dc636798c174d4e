#include "core/journal/pulse.h"

namespace paceline {

Pulse::Pulse(Recorder& recorder, std::chrono::duration<double> period)
    : recorder_(recorder), thread_([this, period] {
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

void Pulse::beat() {
    JsonText fields;
    fields.add("span", static_cast<int>(phase_.load())).add("meetings", meetings_);
    if (waitingSince_) {
        fields.add("waiting_since", *waitingSince_);
    }
    recorder_.event("pulse", fields);
}

Pulse::Meeting::Meeting(Pulse& pulse) {
    if (std::this_thread::get_id() != pulse.trainingThread_) {
        return;
    }
    const std::lock_guard lock(pulse.mutex_);
    if (!pulse.waitingSince_) {
        pulse.waitingSince_ = pulse.recorder_.now();
        pulse_ = &pulse;
    }
}

Pulse::Meeting::~Meeting() {
    if (pulse_ != nullptr) {
        const std::lock_guard lock(pulse_->mutex_);
        pulse_->waitingSince_.reset();
        ++pulse_->meetings_;
    }
}

} // namespace paceline

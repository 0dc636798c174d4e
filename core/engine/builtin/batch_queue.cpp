#include "core/engine/builtin/batch_queue.h"

namespace paceline {
namespace {

size_t depthFor(const Batch& batch) {
    constexpr size_t aheadBytes = 4 << 20;
    return std::clamp<size_t>(aheadBytes / std::max<size_t>(1, batch.inputs.nbytes()), 2, 16);
}

} // namespace

BatchQueue::BatchQueue(const Dataset& data, const RankSpec& spec)
    : data_(data), device_(spec.device), order_(spec.orderOf(data.size(Split::Train))), producer_([this] {
          try {
              produce();
          } catch (const std::exception&) {
              const std::lock_guard lock(mutex_);
              error_ = std::current_exception();
              changed_.notify_all();
          }
      }) {}

BatchQueue::~BatchQueue() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    producer_.join();
}

void BatchQueue::follow(SliceSource source) {
    {
        const std::lock_guard lock(mutex_);
        source_ = std::move(source);
        ++generation_;
        ready_.clear();
        filling_ = true;
    }
    changed_.notify_all();
}

Batch BatchQueue::take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !ready_.empty() || error_; });
    if (ready_.empty()) {
        std::rethrow_exception(error_);
    }
    Batch batch = std::move(ready_.front());
    ready_.pop_front();
    // Refilling in bursts spares a rank with one core two thread switches a step.
    if (source_ && !filling_ && ready_.size() <= depth_ / 2) {
        filling_ = true;
        lock.unlock();
        changed_.notify_all();
    }
    return batch;
}

void BatchQueue::produce() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || (source_ && filling_); });
        if (closing_) {
            return;
        }
        const std::optional<Slices> slice = source_();
        if (!slice) {
            source_ = nullptr;
            continue;
        }
        const int64_t generation = generation_;
        lock.unlock();
        Batch batch = data_.load(Split::Train, order_.samplesOf(*slice), device_);
        lock.lock();
        if (generation == generation_) {
            depth_ = depthFor(batch);
            ready_.push_back(std::move(batch));
            filling_ = ready_.size() < depth_;
            changed_.notify_all();
        }
    }
}

} // namespace paceline

#include "core/engine/batch_queue.h"

namespace paceline {
namespace {

size_t queueDepth(const Dataset& data, const RankSpec& spec) {
    constexpr int64_t aheadBytes = 4 << 20;
    const int64_t samples = apportion(spec.length.globalBatch, spec.shares)[static_cast<size_t>(spec.rank)];
    const int64_t batchBytes = 4 * std::max<int64_t>(1, samples * elementCount(data.graph().inputShape));
    return static_cast<size_t>(std::clamp<int64_t>(aheadBytes / batchBytes, 2, 16));
}

} // namespace

BatchQueue::BatchQueue(const Dataset& data, const RankSpec& spec, const RunLength& length, const Position& start)
    : data_(data), spec_(spec), length_(length), depth_(queueDepth(data, spec)), producer_([this, start] {
          try {
              produce(start);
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

Batch BatchQueue::take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !ready_.empty() || error_; });
    if (ready_.empty()) {
        std::rethrow_exception(error_);
    }
    Batch batch = std::move(ready_.front());
    ready_.pop_front();
    // Refilling in bursts spares a rank with one core two thread switches a step.
    if (ready_.size() == depth_ / 2) {
        lock.unlock();
        changed_.notify_all();
    }
    return batch;
}

void BatchQueue::produce(Position position) {
    const at::Device device(spec_.device);
    std::vector<int64_t> order(static_cast<size_t>(length_.datasetSamples));
    std::iota(order.begin(), order.end(), 0);
    for (int64_t orderedEpoch = -1;; position = length_.after(position)) {
        if (spec_.shuffle && std::exchange(orderedEpoch, position.epoch) != position.epoch) {
            order = epochOrder(length_.datasetSamples, spec_.seed, position.epoch);
        }
        const std::vector<int64_t> parts = apportion(length_.batchAt(position), spec_.shares);
        const auto first = order.begin() + std::accumulate(parts.begin(), parts.begin() + spec_.rank, position.cursor);
        Batch batch = data_.load(Split::Train, {first, first + parts[static_cast<size_t>(spec_.rank)]}, device);

        std::unique_lock lock(mutex_);
        ready_.push_back(std::move(batch));
        changed_.notify_all();
        if (ready_.size() >= depth_) {
            changed_.wait(lock, [this] { return closing_ || ready_.size() <= depth_ / 2; });
        }
        if (closing_) {
            return;
        }
    }
}

} // namespace paceline

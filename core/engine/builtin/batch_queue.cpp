#include "core/engine/builtin/batch_queue.h"

#include "core/engine/common/device.h"

namespace paceline {

BatchQueue::BatchQueue(const GraphDataset& data, const RankSpec& spec)
    : data_(data), device_(spec.device), copiesAhead_(!device_.is_cpu() && !spec.isModelParallel()),
      order_(spec.makeSampleOrder(data.size(Split::Train))), loader_([this] { runLoaderThread(); }) {}

BatchQueue::~BatchQueue() {
    {
        const std::lock_guard lock(mutex_);
        isClosing_ = true;
    }
    changed_.notify_all();
    loader_.join();
}

void BatchQueue::setBatchSource(SliceSource source) {
    {
        const std::lock_guard lock(mutex_);
        source_ = std::move(source);
        ++sourceNumber_;
        ready_.clear();
        isFilling_ = true;
    }
    changed_.notify_all();
}

Batch BatchQueue::pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !ready_.empty() || error_; });
    if (ready_.empty()) {
        std::rethrow_exception(error_);
    }
    Batch batch = std::move(ready_.front());
    ready_.pop_front();
    const bool needsRefill = source_ && !isFilling_ && ready_.size() <= capacity_ / 2;
    if (needsRefill) {
        isFilling_ = true;
        lock.unlock();
        changed_.notify_all();
    }
    return batch;
}

/// The queue has room for about 4 MiB of inputs.
size_t BatchQueue::capacityFor(const Batch& batch) {
    constexpr size_t prefetchBytes = 4 << 20;
    return std::clamp(prefetchBytes / std::max<size_t>(1, batch.inputs.nbytes()), minCapacity, maxCapacity);
}

/// A larger batch, or one that the GPU has no room for, stays in host memory. Each chunk is then copied in its turn.
Batch BatchQueue::load(const Slices& slices) {
    constexpr size_t maxCopiedBytes = 64 << 20;
    Batch batch = data_.load(Split::Train, order_.sampleIndices(slices), device_);
    if (!copiesAhead_ || batch.inputs.nbytes() > maxCopiedBytes) {
        return batch;
    }
    try {
        return {.inputs = copyBesideTraining(batch.inputs, device_),
                .labels = copyBesideTraining(batch.labels, device_)};
    } catch (const c10::OutOfMemoryError&) {
        return batch;
    }
}

void BatchQueue::runLoaderThread() {
    try {
        loadUntilClosed();
    } catch (const std::exception&) {
        const std::lock_guard lock(mutex_);
        error_ = std::current_exception();
        changed_.notify_all();
    }
}

void BatchQueue::loadUntilClosed() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return isClosing_ || (source_ && isFilling_); });
        if (isClosing_) {
            return;
        }
        const std::optional<Slices> slices = source_();
        if (!slices) {
            source_ = nullptr;
            continue;
        }
        const int64_t sourceNumberBefore = sourceNumber_;
        lock.unlock();
        Batch batch = load(*slices);
        lock.lock();
        if (sourceNumber_ == sourceNumberBefore) {
            capacity_ = capacityFor(batch);
            ready_.push_back(std::move(batch));
            isFilling_ = ready_.size() < capacity_;
            changed_.notify_all();
        }
    }
}

} // namespace paceline

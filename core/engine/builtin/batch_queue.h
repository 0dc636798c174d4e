#pragma once

#include "core/engine/builtin/graph_dataset.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace paceline {

/// Prefetches a rank's training batches on a background thread, as a DataLoader with one worker would.
///
/// The thread fills the queue, and then sleeps until the queue is half empty. Loading in such bursts spares a rank with
/// one core two thread switches in every step.
class BatchQueue {
public:
    BatchQueue(const GraphDataset& data, const RankSpec& spec);
    BatchQueue(const BatchQueue&) = delete;
    BatchQueue& operator=(const BatchQueue&) = delete;
    ~BatchQueue();

    /// Starts to prefetch the batches of `source`, and drops those of the source before it.
    void setBatchSource(SliceSource source);
    /// Waits for the source's next batch, which may have no samples. It is in host memory, or on the GPU already. If
    /// loading has failed, this throws that exception once the queue is empty.
    Batch pop();

private:
    static constexpr size_t minCapacity = 2;
    static constexpr size_t maxCapacity = 16;

    static size_t capacityFor(const Batch& batch);
    [[nodiscard]] Batch load(const Slices& slices);
    void runLoaderThread();
    void loadUntilClosed();

    const GraphDataset& data_;
    at::Device device_;
    bool copiesAhead_; ///< A model-parallel rank may need only the inputs, only the labels, or neither.
    SampleOrder order_;

    // The mutex guards the members below.
    std::mutex mutex_;
    std::condition_variable changed_;
    SliceSource source_;       ///< It is null before the first source, and once a source has run out.
    int64_t sourceNumber_ = 0; ///< It counts the sources, so that a batch of a replaced source can be dropped.
    std::deque<Batch> ready_;
    size_t capacity_ = minCapacity;
    bool isFilling_ = false;
    std::exception_ptr error_;
    bool isClosing_ = false;
    std::thread loader_; ///< It is the last member, since the thread starts at once and uses the others.
};

} // namespace paceline

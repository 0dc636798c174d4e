#pragma once

#include "core/engine/builtin/dataset.h"

#include <condition_variable>
#include <thread>

namespace paceline {

/// Prepares a rank's batches ahead of its steps, on a thread of its own.
class BatchQueue {
public:
    BatchQueue(const Dataset& data, const RankSpec& spec);
    BatchQueue(const BatchQueue&) = delete;
    BatchQueue& operator=(const BatchQueue&) = delete;
    ~BatchQueue();

    /// Drops what was prepared from the source before it.
    void follow(SliceSource source);
    /// The source's next batch, in host memory. It may have no samples.
    Batch take();

private:
    void produce();

    const Dataset& data_;
    at::Device device_;
    SampleOrder order_;

    std::mutex mutex_;
    std::condition_variable changed_;
    SliceSource source_;
    int64_t generation_ = 0;
    std::deque<Batch> ready_;
    size_t depth_ = 2;
    bool filling_ = false;
    std::exception_ptr error_;
    bool closing_ = false;
    std::thread producer_;
};

} // namespace paceline

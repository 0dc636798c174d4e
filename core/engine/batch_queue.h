#pragma once

#include "core/engine/dataset.h"

#include <condition_variable>
#include <thread>

namespace paceline {

/// Prepares a rank's batches ahead of its steps, on a thread of its own.
class BatchQueue {
public:
    BatchQueue(const Dataset& data, const RankSpec& spec, const RunLength& length, const Position& start);
    BatchQueue(const BatchQueue&) = delete;
    BatchQueue& operator=(const BatchQueue&) = delete;
    ~BatchQueue();

    /// This rank's part of the next step's global batch, in host memory. It may have no samples.
    Batch take();

private:
    void produce(Position position);

    const Dataset& data_;
    const RankSpec& spec_;
    RunLength length_;
    size_t depth_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Batch> ready_;
    std::exception_ptr error_;
    bool closing_ = false;
    std::thread producer_;
};

} // namespace paceline

#pragma once

#include "core/engine/serialization/tensor_stream.h"

#include <future>

namespace paceline {

/// Writes one checkpoint at a time on another thread, from a copy in host memory, while the ranks train on.
class BackgroundWriter {
public:
    /// Writes the file from the stream, and calls the function after each block.
    using Write = std::function<void(const TensorStream&, const std::function<void()>&)>;

    /// Whether the stream is large enough to be worth a thread, and small enough for this host's free memory.
    [[nodiscard]] static bool suits(const TensorStream& stream);

    /// Reads the whole stream into memory, and returns. The last write must have been finished.
    void start(const TensorStream& stream, Write write, Heartbeat& heartbeat);
    /// Waits for the write, if there is one, and throws its error.
    void finish(Heartbeat& heartbeat);
    /// Whether finish() would throw.
    [[nodiscard]] bool hasFailed() const { return hasFailed_; }

private:
    std::atomic<bool> hasMadeProgress_ = false;
    std::atomic<bool> hasFailed_ = false;
    std::future<void> writing_; ///< It is the last member, so that its thread ends before the others are destroyed.
};

} // namespace paceline

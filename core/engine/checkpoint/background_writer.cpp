#include "core/engine/checkpoint/background_writer.h"

#include "core/engine/common/device.h"
#include "core/engine/common/python_library.h"

namespace paceline {

bool BackgroundWriter::suits(const TensorStream& stream) {
    // A smaller file is written in a few hundredths of a second.
    constexpr int64_t minBytes = 16 << 20;
    // The rest is left for the host's ranks and their loader processes, whose needs vary from step to step.
    constexpr int64_t freeBytesPerCopiedByte = 4;
    const int64_t bytes = streamBytes(stream.tensors);
    return bytes >= minBytes && bytes * freeBytesPerCopiedByte <= availableHostBytes();
}

void BackgroundWriter::start(const TensorStream& stream, Write write, Heartbeat& heartbeat) {
    TensorStream copy = copyIntoMemory(stream, [&] { heartbeat.enter(SpanKind::Checkpoint); });
    writing_ = std::async(std::launch::async, [this, copy = std::move(copy), write = std::move(write)]() mutable {
        const BackgroundWork background(at::kCPU);
        const TensorStream source = std::move(copy); // Its memory is freed as this thread ends, also after an error.
        try {
            write(source, [this] { hasMadeProgress_ = true; });
        } catch (const std::exception&) {
            hasFailed_ = true;
            throw;
        }
    });
}

void BackgroundWriter::finish(Heartbeat& heartbeat) {
    constexpr std::chrono::milliseconds checkInterval(100);
    if (!writing_.valid()) {
        return;
    }
    while (writing_.wait_for(checkInterval) != std::future_status::ready) {
        if (hasMadeProgress_.exchange(false)) {
            heartbeat.enter(SpanKind::Checkpoint);
        }
    }
    hasFailed_ = false;
    writing_.get();
}

} // namespace paceline

#include "core/engine/loop/rank_failure.h"

#include "core/engine/common/libtorch.h"
#include "core/training/parallel/parallel_spec.h"

#include <iostream>

namespace paceline {
namespace {

Message reasonForTorchError(const c10::Error& error) {
    const std::string cause = error.what_without_backtrace();
    // PyTorch's CPU allocator throws a plain error, which only its text identifies.
    const bool isOutOfMemory = dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
                               cause.find("can't allocate memory") != std::string::npos;
    if (isOutOfMemory) {
        return message("out_of_memory", "Out of memory. Raise training.grad_accumulation, set the host's "
                                        "max_batch_size, or divide the model under model_parallel. PyTorch says: %1")
            .arg(cause);
    }
    if (cause.starts_with("CUDA error")) {
        return message("device_failed", "Its GPU failed: %1").arg(cause);
    }
    return message("torch_error", "PyTorch failed: %1").arg(cause);
}

} // namespace

Message reasonForFailure(const std::exception& error) {
    if (const auto* planFailure = dynamic_cast<const PlanFailure*>(&error)) {
        return planFailure->located();
    }
    if (const auto* failure = dynamic_cast<const Failure*>(&error)) {
        return failure->reason();
    }
    if (const auto* torchError = dynamic_cast<const c10::Error*>(&error)) {
        return reasonForTorchError(*torchError);
    }
    return message("engine_error", "The engine failed: %1").arg(error.what());
}

void recordFailure(const std::exception& error, int culprit, Recorder& recorder) {
    if (dynamic_cast<const c10::Error*>(&error) != nullptr) {
        std::cerr << error.what() << '\n'; // This has PyTorch's own backtrace.
    }
    const Message reason = reasonForFailure(error);
    std::cerr << reason.english() << '\n';
    recorder.event(ErrorEvent{.culprit = culprit, .message = reason});
}

} // namespace paceline

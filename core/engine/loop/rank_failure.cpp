#include "core/engine/loop/rank_failure.h"

#include "core/engine/common/device_errors.h"
#include "core/training/parallel/parallel_spec.h"

#include <iostream>

namespace paceline {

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

void recordFailure(const std::exception& error, int culprit, const RankSpec& spec, Recorder& recorder) {
    if (dynamic_cast<const c10::Error*>(&error) != nullptr) {
        std::cerr << error.what() << '\n'; // This has PyTorch's own backtrace.
    }
    const std::optional<Message> assertion = failedAssertion(at::Device(spec.device));
    const Message reason = assertion.value_or(reasonForFailure(error));
    std::cerr << reason.english() << '\n';
    recorder.event(ErrorEvent{.culprit = assertion ? spec.rank : culprit, .message = reason});
}

} // namespace paceline

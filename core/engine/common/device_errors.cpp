#include "core/engine/common/device_errors.h"

#include "core/engine/common/device.h"
#include "core/engine/common/python_calls.h"

namespace paceline {

Message reasonForTorchError(const c10::Error& error) {
    const py::gil_scoped_acquire gil;
    const py::object explain = py::module_::import("paceline.common.failure").attr("explain_torch_error");
    return fromPythonJson<Message>(explain(py::bytes(error.what_without_backtrace())));
}

std::optional<Message> outOfMemoryReason(const std::exception& error) {
    Message reason;
    if (const auto* failure = dynamic_cast<const Failure*>(&error)) {
        reason = failure->reason();
    } else if (const auto* torchError = dynamic_cast<const c10::Error*>(&error)) {
        reason = reasonForTorchError(*torchError);
    }
    return reason.code == "out_of_memory" ? std::optional(reason) : std::nullopt;
}

std::optional<Message> failedAssertion(at::Device device) {
    try {
        finishQueuedWork(device);
        return std::nullopt;
    } catch (const c10::Error& error) {
        const Message reason = reasonForTorchError(error);
        return reason.code == "device_assert" ? std::optional(reason) : std::nullopt;
    }
}

} // namespace paceline

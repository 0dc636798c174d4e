#pragma once

#include "core/base/message.h"
#include "core/engine/common/libtorch.h"

#include <pybind11/stl.h>
#include <torch/csrc/utils/pybind.h>

namespace paceline {

namespace py = pybind11;

inline Message messageOf(const py::handle& fields) {
    return {fields["code"].cast<std::string>(), fields["text"].cast<std::string>(),
            fields["args"].cast<std::vector<std::string>>()};
}

/// Calls `call` with the GIL. What Python raises has its traceback printed, and is thrown as a Failure.
template <typename Call>
auto withPython(const Call& call) {
    const py::gil_scoped_acquire gil;
    try {
        return call();
    } catch (const py::error_already_set& error) {
        throw Failure(messageOf(py::module_::import("paceline.common.failure")
                                    .attr("explain")(error.value(), error.trace() ? error.trace() : py::none())));
    }
}

} // namespace paceline

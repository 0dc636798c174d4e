#pragma once

// How the engine calls into Python. The training thread runs without the GIL, and takes it for each call.

#include "core/base/message.h"
#include "core/engine/common/libtorch.h"
#include "core/engine/common/python_json.h"

#include <pybind11/stl.h>
#include <torch/csrc/utils/pybind.h>

namespace paceline {

/// Calls `call` with the GIL held. If Python raises an exception, its traceback is printed, and it is thrown as a
/// Failure.
template <typename Call>
auto withPython(const Call& call) {
    const py::gil_scoped_acquire gil;
    try {
        return call();
    } catch (const py::error_already_set& error) {
        const py::object explain = py::module_::import("paceline.common.failure").attr("explain");
        const py::object traceback = error.trace() ? error.trace() : py::none();
        throw Failure(fromPythonJson<Message>(explain(error.value(), traceback)));
    }
}

} // namespace paceline

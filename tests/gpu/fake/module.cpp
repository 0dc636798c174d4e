// The Python module `_fake_gpu`, which fake_gpu.py wraps.

#include "tests/gpu/fake/collectives.h"
#include "tests/gpu/fake/memory.h"
#include "tests/gpu/fake/runtime.h"

#include <ATen/Context.h>
#include <torch/csrc/utils/pybind.h>

PYBIND11_MODULE(_fake_gpu, module) { // NOLINT: pybind11's macro
    using namespace fake_gpu;
    registerRuntime();
    module.def("device_count", [] { return int{visibleDevices()}; });
    module.def("default_generator", [] { return at::Generator(at::globalContext().defaultGenerator(device)); });
    module.def("total_bytes", totalBytes);
    module.def("allocated_bytes", allocatedBytes);
    module.def("peak_bytes", peakBytes);
    module.def("reset_peak", resetPeak);
    module.def("make_backend",
               [](const c10::intrusive_ptr<c10d::Store>& store, const c10::intrusive_ptr<c10d::Backend>& gloo) {
                   return c10::intrusive_ptr<c10d::Backend>(c10::make_intrusive<FakeNccl>(store, gloo));
               });
}

#include "core/engine/graph_workload.h"
#include "core/engine/python_spec.h"
#include "core/engine/python_workload.h"
#include "core/engine/trainer.h"

#include <csignal>
#include <iostream>
#include <torch/csrc/utils/pybind.h>

namespace paceline {
namespace {

namespace py = pybind11;

/// The agent starts ranks with SIGUSR1 blocked, so a request to stop stays pending until it is looked for, however
/// early it came, and interrupts nothing.
bool stopIsPending() {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGUSR1) == 1;
}

void recordFailure(Recorder& recorder, int culprit, const Message& reason) {
    std::cerr << reason.english() << '\n';
    recorder.event("error", JsonText().add("rank", culprit).add("message", reason));
}

bool trainRank(const py::dict& launch, int rank, const std::string& journal, const GroupPointer& gradients,
               const GroupPointer& control) {
    RankSpec spec = readRankSpec(launch, rank);
    Recorder recorder(journal, launch["clock_origin"].cast<double>());
    const py::gil_scoped_release released;
    try {
        tuneProcess(at::Device(spec.device), spec.threads);
        const std::unique_ptr<Workload> workload =
            spec.layers.empty() ? makePythonWorkload(spec, launch) : makeGraphWorkload(spec);
        Trainer(spec, *workload, gradients, control, recorder).run({stopIsPending, applyPatch});
        return true;
    } catch (const RankFailure& failure) {
        recordFailure(recorder, failure.rank, failure.reason());
    } catch (const Failure& failure) {
        recordFailure(recorder, rank, failure.reason());
    } catch (const c10::Error& error) {
        std::cerr << error.what() << '\n';
        const std::string cause = error.what_without_backtrace();
        const bool memory = dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
                            cause.find("can't allocate memory") != std::string::npos;
        Message reason = memory ? message("out_of_memory", "Out of memory. Raise training.grad_accumulation, or set "
                                                           "the host's max_batch_size. PyTorch says: %1")
                                : message("torch_error", "PyTorch failed: %1");
        recordFailure(recorder, rank, std::move(reason).arg(cause));
    } catch (const std::exception& error) {
        recordFailure(recorder, rank, message("engine_error", "The engine failed: %1").arg(error.what()));
    }
    return false;
}

} // namespace
} // namespace paceline

PYBIND11_MODULE(_engine, module) { // NOLINT: pybind11's macro
    module.def("train", &paceline::trainRank,
               "Trains one rank to the end or until stopped. False if it failed; the journal then has the cause.");
}

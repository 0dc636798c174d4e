#include "core/engine/bindings/python_spec.h"
#include "core/engine/bindings/python_workload.h"
#include "core/engine/builtin/graph_workload.h"
#include "core/engine/common/stop_signals.h"
#include "core/engine/loop/generation_loop.h"
#include "core/engine/loop/rank_failure.h"

#include <csignal>
#include <iostream>
#include <pybind11/stl.h>
#include <torch/csrc/utils/pybind.h>

namespace paceline {
namespace {

namespace py = pybind11;

/// paceline.rank.rendezvous.Cohort
class PythonRendezvous : public Rendezvous {
public:
    explicit PythonRendezvous(const py::object& rendezvous) : rendezvous_(rendezvous) {}

    std::optional<Generation> next() override {
        const py::gil_scoped_acquire gil;
        const py::object found = rendezvous_.attr("next")();
        if (found.is_none()) {
            return std::nullopt;
        }
        auto [number, ranks, shares, tensors, control] =
            found.cast<std::tuple<int, std::vector<int>, std::vector<double>, GroupPointer, GroupPointer>>();
        return Generation{number,
                          ranks,
                          shares,
                          std::move(tensors),
                          std::move(control),
                          [this, number](const std::string& name, const std::vector<int>& some, bool forTensors) {
                              const py::gil_scoped_acquire held;
                              const py::object group = rendezvous_.attr("subgroup")(number, name, some, forTensors);
                              return group.is_none() ? GroupPointer() : group.cast<GroupPointer>();
                          }};
    }
    bool isForsaken() override {
        const py::gil_scoped_acquire gil;
        return rendezvous_.attr("forsaken").cast<bool>();
    }

private:
    const py::object& rendezvous_;
};

/// A rank, for as long as its process lives. The thread that makes it is the training thread.
class Rank {
public:
    Rank(const py::dict& launch, int rank, const std::string& journal)
        : launch_(launch), spec_(readRankSpec(launch, rank)), recorder_(journal, launch["clock_origin"].cast<double>()),
          heartbeat_(recorder_,
                     Heartbeat::Seconds(std::clamp(
                         std::min({spec_.averaging.lateSeconds, spec_.deadSeconds, spec_.hangSeconds}) / 4, 0.02, 1.0)),
                     Heartbeat::Seconds(std::min(20.0, spec_.hangSeconds / 2)),
                     // Python's faulthandler then prints that thread's stack, without the GIL.
                     [thread = pthread_self()] {
                         std::cerr << "Paceline has seen no progress for a while. This is where the rank is:\n";
                         pthread_kill(thread, SIGRTMIN);
                     }) {}

    bool train(const py::object& rendezvous) {
        const py::gil_scoped_release released;
        try {
            tuneProcess(at::Device(spec_.device), spec_.threads);
            workload_ = spec_.layers.empty() ? makePythonWorkload(spec_, launch_) : makeGraphWorkload(spec_);
            // Until here there is nothing to save, and SIGTERM ends the rank at once.
            catchTermination();
            PythonRendezvous others(rendezvous);
            return takePart(spec_, *workload_, services_, others, {[this] { return wantsStop(); }, applyPatch});
        } catch (const std::exception& error) {
            recordFailure(error, spec_.rank, recorder_);
            return false;
        }
    }

    void announce(int newest, int broken) {
        generationStatus_.broken = broken;
        generationStatus_.newest = newest;
    }
    void record(const std::string& event) { recorder_.add({{event}, {}, {}}); }
    void flush() { recorder_.flush(); }
    double waitedSeconds() { return heartbeat_.waitedSeconds(); }

private:
    /// The signal may have come to this rank alone. The supervisor reads of it, and tells all the others.
    bool wantsStop() {
        if (!wantsStop_ && isStopRequested()) {
            wantsStop_ = true;
            recorder_.event("stop_requested");
        }
        return wantsStop_;
    }

    py::dict launch_;
    RankSpec spec_;
    Recorder recorder_;
    Heartbeat heartbeat_;
    GenerationStatus generationStatus_;
    RankServices services_{recorder_, heartbeat_, generationStatus_, !spec_.isModelParallel()};
    std::unique_ptr<Workload> workload_;
    bool wantsStop_ = false;
};

} // namespace
} // namespace paceline

PYBIND11_MODULE(_engine, module) { // NOLINT: pybind11's macro
    using paceline::Rank;
    pybind11::class_<Rank>(module, "Rank")
        .def(pybind11::init<const pybind11::dict&, int, const std::string&>())
        .def("train", &Rank::train,
             "Trains to the end, or until stopped. False if it failed; the journal has the cause.")
        .def("announce", &Rank::announce, "Tells of the newest generation, and of the newest that is broken.")
        .def("record", &Rank::record, "Journals an event, given as JSON.")
        .def("flush", &Rank::flush, "Returns when the journal is on the disk.")
        .def("waited_seconds", &Rank::waitedSeconds);
}

// The engine's Python module, `_engine`. It exports one class, `Rank`, which the package paceline.rank creates once in
// each rank's process.

#include "core/engine/bindings/python_spec.h"
#include "core/engine/bindings/python_workload.h"
#include "core/engine/builtin/graph_workload.h"
#include "core/engine/common/python_json.h"
#include "core/engine/common/stop_signals.h"
#include "core/engine/loop/generation_loop.h"
#include "core/engine/loop/rank_failure.h"

#include <csignal>
#include <iostream>
#include <pybind11/stl.h>
#include <torch/csrc/utils/pybind.h>

namespace paceline {
namespace {

/// Forwards to the rendezvous object of paceline/rank/rendezvous.py. Python creates the process groups, so the engine
/// needs no NCCL or Gloo headers.
class PythonRendezvous : public Rendezvous {
public:
    explicit PythonRendezvous(const py::object& rendezvous) : rendezvous_(rendezvous) {}

    std::optional<Generation> nextGeneration() override {
        const py::gil_scoped_acquire gil;
        const py::object formed = rendezvous_.attr("next_generation")();
        if (formed.is_none()) {
            return std::nullopt;
        }
        Generation generation;
        std::tie(generation.number, generation.ranks, generation.shares, generation.tensorGroup,
                 generation.controlGroup) =
            formed.cast<std::tuple<int, std::vector<int>, std::vector<double>, GroupPointer, GroupPointer>>();
        generation.makeGroup = [this, number = generation.number](const std::string& name,
                                                                  const std::vector<int>& ranks, GroupUse use) {
            return makeSubgroup(number, name, ranks, use);
        };
        return generation;
    }

    bool isAbandoned() override {
        const py::gil_scoped_acquire gil;
        return rendezvous_.attr("is_abandoned").cast<bool>();
    }

private:
    [[nodiscard]] GroupPointer makeSubgroup(int generation, const std::string& name, const std::vector<int>& ranks,
                                            GroupUse use) const {
        const py::gil_scoped_acquire gil;
        const py::object group = rendezvous_.attr("make_subgroup")(
            generation, name, ranks, use != GroupUse::HostTensors, use == GroupUse::DeviceTransfers);
        if (py::isinstance<py::str>(group)) {
            throw GroupBroken(group.cast<std::string>());
        }
        return group.is_none() ? GroupPointer() : group.cast<GroupPointer>();
    }

    const py::object& rendezvous_;
};

/// Within its limits, the period gives four heartbeats in the shortest of the supervisor's timeouts.
Heartbeat::Seconds heartbeatPeriod(const RankSpec& spec) {
    constexpr double beatsPerTimeout = 4;
    constexpr double minSeconds = 0.02;
    constexpr double maxSeconds = 1;
    const double shortestTimeout =
        std::min({spec.averaging.lateAfterSeconds, spec.deadAfterSeconds, spec.hangAfterSeconds});
    return Heartbeat::Seconds(std::clamp(shortestTimeout / beatsPerTimeout, minSeconds, maxSeconds));
}

/// A rank without progress prints its stack after this time, well before the supervisor declares it lost.
Heartbeat::Seconds stackDumpDelay(const RankSpec& spec) {
    constexpr double maxSeconds = 20;
    return Heartbeat::Seconds(std::min(maxSeconds, spec.hangAfterSeconds / 2));
}

/// The rank has registered SIGRTMIN with Python's faulthandler, which prints the thread's stack without the GIL.
void dumpPythonStack(pthread_t thread) {
    std::cerr << "Paceline has seen no progress for a while. This is where the rank is:\n";
    pthread_kill(thread, SIGRTMIN);
}

/// Owns all that a rank keeps for as long as its process lives. The thread that creates it is the training thread.
class Rank {
public:
    /// `launchDict` is the parsed launch file, and `journalPath` is the file that the rank records to.
    Rank(const py::dict& launchDict, int rank, const std::string& journalPath)
        : Rank(launchDict, fromPythonJson<LaunchSpec>(launchDict), rank, journalPath) {}

    /// Builds the workload, and trains without the GIL. Returns false if the rank has failed.
    bool train(const py::object& pythonRendezvous) {
        const py::gil_scoped_release released;
        try {
            tuneProcess(at::Device(spec_.device), spec_.threads);
            workload_ = spec_.layers.empty() ? makePythonWorkload(spec_, launchDict_) : makeGraphWorkload(spec_);
            // Until here there is nothing to save, and SIGTERM ends the rank at once.
            catchTermination();
            PythonRendezvous rendezvous(pythonRendezvous);
            const Trainer::Callbacks callbacks{.wantsStop = [this] { return wantsStop(); },
                                               .applyPatchToSpec = applyPatchToSpec};
            return runGenerations(spec_, *workload_, services_, rendezvous, callbacks);
        } catch (const std::exception& error) {
            recordFailure(error, spec_.rank, spec_, recorder_);
            return false;
        }
    }

    /// Python calls this from another thread. A collective that waits in a broken generation then throws.
    void setGenerationStatus(int newest, int broken) {
        generationStatus_.broken = broken;
        generationStatus_.newest = newest;
    }

    void record(const std::string& eventJsonText) {
        Records records;
        records.events.push_back(eventJsonText);
        recorder_.add(std::move(records));
    }

    void flush() { recorder_.flush(); }
    [[nodiscard]] double now() const { return recorder_.now(); }
    double waitedSeconds() { return heartbeat_.waitedSeconds(); }

private:
    Rank(py::dict launchDict, const LaunchSpec& launch, int rank, const std::string& journalPath)
        : launchDict_(std::move(launchDict)), spec_(makeRankSpec(launch, rank)),
          recorder_(journalPath, launch.clockOrigin),
          heartbeat_(recorder_, heartbeatPeriod(spec_), stackDumpDelay(spec_),
                     [trainingThread = pthread_self()] { dumpPythonStack(trainingThread); }) {}

    /// A stop signal may have reached only this rank. So the request is journalled, and the supervisor passes it on to
    /// all the others.
    bool wantsStop() {
        if (!wantsStop_ && isStopRequested()) {
            wantsStop_ = true;
            recorder_.event(StopRequestedEvent{});
        }
        return wantsStop_;
    }

    py::dict launchDict_; ///< A Python workload's adapter reads its own settings from it.
    RankSpec spec_;
    Recorder recorder_;
    Heartbeat heartbeat_;
    GenerationStatus generationStatus_;
    RankServices services_{.recorder = recorder_,
                           .heartbeat = heartbeat_,
                           .generationStatus = generationStatus_,
                           .countsCollectives = !spec_.isModelParallel()};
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
             "Trains to the end, or until stopped. Returns False if the rank failed; its journal has the cause.")
        .def("announce", &Rank::setGenerationStatus,
             "Sets the numbers of the newest generation, and of the newest generation that is broken.")
        .def("record", &Rank::record, "Journals an event, given as JSON.")
        .def("flush", &Rank::flush, "Returns when the journal is on the disk.")
        .def("now", &Rank::now, "Returns the time on the run's clock. Setting the host's clock doesn't change it.")
        .def("waited_seconds", &Rank::waitedSeconds,
             "Returns for how long the training thread has been waiting for other ranks.");
}

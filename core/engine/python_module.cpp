#include "core/engine/graph_workload.h"
#include "core/engine/member.h"
#include "core/engine/python_spec.h"
#include "core/engine/python_workload.h"

#include <csignal>
#include <iostream>
#include <pybind11/stl.h>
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

/// paceline.cohort.Cohort
class PythonCohort : public Cohort {
public:
    explicit PythonCohort(const py::object& cohort) : cohort_(cohort) {}

    std::optional<Generation> next() override {
        const py::gil_scoped_acquire gil;
        const py::object found = cohort_.attr("next")();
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
                              const py::object group = cohort_.attr("subgroup")(number, name, some, forTensors);
                              return group.is_none() ? GroupPointer() : group.cast<GroupPointer>();
                          }};
    }
    bool isForsaken() override {
        const py::gil_scoped_acquire gil;
        return cohort_.attr("forsaken").cast<bool>();
    }

private:
    const py::object& cohort_;
};

Message reasonFor(const c10::Error& error) {
    const std::string cause = error.what_without_backtrace();
    if (dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
        cause.find("can't allocate memory") != std::string::npos) {
        return message("out_of_memory", "Out of memory. Raise training.grad_accumulation, set the host's "
                                        "max_batch_size, or divide the model under model_parallel. PyTorch says: %1")
            .arg(cause);
    }
    return (cause.starts_with("CUDA error") ? message("device_failed", "Its GPU failed: %1")
                                            : message("torch_error", "PyTorch failed: %1"))
        .arg(cause);
}

/// A rank, for as long as its process lives. The thread that makes it is the training thread.
class Rank {
public:
    Rank(const py::dict& launch, int rank, const std::string& journal)
        : launch_(launch), spec_(readRankSpec(launch, rank)), recorder_(journal, launch["clock_origin"].cast<double>()),
          pulse_(recorder_,
                 Pulse::Seconds(std::clamp(
                     std::min({spec_.averaging.lateSeconds, spec_.deadSeconds, spec_.hangSeconds}) / 4, 0.02, 1.0)),
                 Pulse::Seconds(std::min(20.0, spec_.hangSeconds / 2)),
                 // Python's faulthandler then prints that thread's stack, without the GIL.
                 [thread = pthread_self()] {
                     std::cerr << "Paceline has seen no progress for a while. This is where the rank is:\n";
                     pthread_kill(thread, SIGRTMIN);
                 }) {}

    bool train(const py::object& cohort) {
        const py::gil_scoped_release released;
        try {
            tuneProcess(at::Device(spec_.device), spec_.threads);
            workload_ = spec_.layers.empty() ? makePythonWorkload(spec_, launch_) : makeGraphWorkload(spec_);
            PythonCohort others(cohort);
            takePart(spec_, *workload_, services_, others, {stopIsPending, applyPatch});
            return true;
        } catch (const RankFailure& failure) {
            recordFailure(failure.rank, failure.reason());
        } catch (const PlanFailure& failure) {
            recordFailure(spec_.rank, failure.located());
        } catch (const Failure& failure) {
            recordFailure(spec_.rank, failure.reason());
        } catch (const c10::Error& error) {
            std::cerr << error.what() << '\n';
            recordFailure(spec_.rank, reasonFor(error));
        } catch (const std::exception& error) {
            recordFailure(spec_.rank, message("engine_error", "The engine failed: %1").arg(error.what()));
        }
        return false;
    }

    void announce(int newest, int broken) {
        tidings_.broken = broken;
        tidings_.newest = newest;
    }
    void record(const std::string& event) { recorder_.add({{event}, {}, {}}); }
    void flush() { recorder_.flush(); }
    double waitedSeconds() { return pulse_.waitedSeconds(); }

private:
    void recordFailure(int culprit, const Message& reason) {
        std::cerr << reason.english() << '\n';
        recorder_.event("error", JsonText().add("rank", culprit).add("message", reason));
    }

    py::dict launch_;
    RankSpec spec_;
    Recorder recorder_;
    Pulse pulse_;
    Tidings tidings_;
    RankServices services_{recorder_, pulse_, tidings_, !spec_.isDivided()};
    std::unique_ptr<Workload> workload_;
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

#include "core/engine/loop/trial.h"

#include "core/engine/checkpoint/checkpoints.h"
#include "core/engine/collectives/gather.h"

namespace paceline {
namespace {

constexpr double warmingSeconds = 0.8;
constexpr double timingSeconds = 2;

class Trial {
public:
    Trial(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const Generation& generation,
          const RankServices& services)
        : spec_(spec), given_(spec), workload_(workload), modelGroup_(modelGroup), services_(services),
          tensors_(generation.tensors, at::Device(spec.averaging.nccl ? spec.device : "cpu"), 0, services),
          control_(generation.control, at::kCPU, 0, services) {}

    void run() {
        timePolicies();
        timeSave();
    }

private:
    void timePolicies() {
        if (modelGroup_.isModelParallel()) {
            reset();
            spec_.averaging.cadence.maxAnchor = spec_.averaging.cadence.anchor.value_or(2);
            time("divided", tensors_, control_);
            return;
        }
        for (const auto& [name, tensor] : workload_.state()) {
            firstWeights_[name] = tensor.to(at::kCPU, tensor.scalar_type(), false, true);
        }
        const int64_t ownBatch = localBatches(given_.length.globalBatch, given_.shares.size()).at(groupRank());
        const double own = alone("beside", ownBatch);
        if (control_.size() == 1) {
            return;
        }
        const Gathered speeds = control_.gather(std::vector{own});
        if (std::ranges::max_element(speeds) - speeds.begin() == control_.rank()) {
            alone("alone", ownBatch);
        }
        timeCollective();
        // Windows stay within about a second, however long a batch takes.
        const auto longest = static_cast<int64_t>(std::ranges::min(speeds).front() / static_cast<double>(ownBatch));
        for (const std::string name : {"sync", "balanced", "cadence", "async"}) {
            reset();
            CadenceSettings& cadence = spec_.averaging.cadence;
            cadence.maxAnchor = std::min(cadence.maxAnchor, std::max<int64_t>(2, longest));
            cadence.anchor = cadence.anchor ? std::min(cadence.anchor, std::optional(cadence.maxAnchor)) : std::nullopt;
            spec_.averaging.policy = name == "balanced" ? "sync" : name;
            if (name == "sync" || name == "balanced" || given_.averaging.policy == "sync") {
                cadence.rebalancing = name == "sync" ? Rebalancing::Never : Rebalancing::Always;
            }
            progress_ = time(name, tensors_, control_).second;
        }
    }

    /// It comes last, since an optimiser of the workload's own has its state only once it has stepped.
    void timeSave() {
        spec_ = given_;
        Replica replica(spec_, workload_, modelGroup_, services_);
        replica.log().takeSeat(control_.rank());
        const std::unique_ptr<Policy> policy = makePolicy(spec_, replica, tensors_, control_, services_.recorder);
        services_.heartbeat.enter(SpanKind::Checkpoint);
        const double start = services_.recorder.now();
        const Checkpoints checkpoints(spec_, replica, *policy, control_, services_);
        if (const int64_t bytes = checkpoints.save({}, Checkpoints::Purpose::Trial); bytes > 0) {
            services_.recorder.event("trial", JsonText()
                                                  .add("name", "save")
                                                  .add("bytes", bytes)
                                                  .add("train_seconds", services_.recorder.now() - start));
        }
        modelGroup_.gatherer(control_)({0.0});
    }

    [[nodiscard]] size_t groupRank() const { return static_cast<size_t>(control_.rank()); }

    /// Each policy starts from the run's own first weights, since replicas drift apart fastest early on.
    void reset() {
        copyTensors(workload_.state(), firstWeights_);
        spec_ = given_;
        spec_.length.epochs.reset();
        spec_.length.steps = std::numeric_limits<int32_t>::max();
    }

    double alone(const std::string& name, int64_t batch) {
        reset();
        spec_.averaging.policy = "sync";
        spec_.shares = {1};
        spec_.length.globalBatch = batch;
        spec_.recordMetrics = false;
        return time(name, {}, {}).first;
    }

    /// Samples per second over whole rounds, and how far it came.
    std::pair<double, StepLog::Progress> time(const std::string& name, const Group& tensors, const Group& control) {
        Replica replica(spec_, workload_, modelGroup_, services_);
        replica.log().takeSeat(control.rank());
        replica.startAt(progress_);
        const std::unique_ptr<Policy> policy = makePolicy(spec_, replica, tensors, control, services_.recorder);
        policy->takeWeights();
        const double warm = services_.recorder.now() + warmingSeconds;
        std::vector<StepLog::Progress> rounds;
        const auto isEnough = [&] {
            return rounds.size() > 2 && rounds.back().trainSeconds - rounds.front().trainSeconds >= timingSeconds;
        };
        policy->trainUntil(replica.lastStep(), [&] {
            const StepLog::Progress& now = replica.log().progress();
            const StepLog::Progress& before = rounds.empty() ? progress_ : rounds.back();
            if (!isEnough() && now.trainSeconds > before.trainSeconds && services_.recorder.now() > warm) {
                rounds.push_back(now);
            }
            return replica.log().options().leads() && isEnough();
        });
        if (!replica.log().options().leads()) {
            return {0, replica.log().progress()};
        }
        const int64_t samples = rounds.back().position.samples - rounds.front().position.samples;
        const double seconds = rounds.back().trainSeconds - rounds.front().trainSeconds;
        services_.recorder.event("trial", JsonText()
                                              .add("name", name)
                                              .add("samples", samples)
                                              .add("train_seconds", seconds)
                                              .add("rounds", rounds.size() - 1)
                                              .add("step", rounds.back().position.step));
        return {static_cast<double>(samples) / seconds, replica.log().progress()};
    }

    void timeCollective() {
        const TrackedParameters tracked(workload_.parameters());
        const Tensor buffer = at::zeros({tracked.valueCount()}, tracked.sumOptions());
        const Tensor sent = given_.averaging.compression == "none" ? buffer : buffer.to(at::kHalf);
        std::vector<double> times;
        for (double all = 0; times.size() < 2 || (times.size() < 9 && all < 1);) {
            static_cast<void>(control_.gather(std::vector{0.0}));
            const double start = services_.recorder.now();
            Group::Pending pending;
            tensors_.startSum(sent, buffer, pending);
            tensors_.wait(pending);
            // The last rank to begin has waited for nobody.
            times.push_back(std::ranges::min(control_.gather(std::vector{services_.recorder.now() - start})).front());
            all += times.back();
        }
        std::ranges::sort(times);
        services_.recorder.event("trial", JsonText()
                                              .add("name", "collective")
                                              .add("bytes", sent.nbytes())
                                              .add("train_seconds", times[(times.size() - 1) / 2]));
    }

    RankSpec& spec_;
    const RankSpec given_;
    Workload& workload_;
    ModelParallelGroup& modelGroup_;
    const RankServices& services_;
    Group tensors_;
    Group control_;
    NamedTensors firstWeights_;
    StepLog::Progress progress_;
};

} // namespace

void runTrial(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const Generation& generation,
              const RankServices& services) {
    Trial(spec, workload, modelGroup, generation, services).run();
}

} // namespace paceline

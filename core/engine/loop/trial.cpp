#include "core/engine/loop/trial.h"

#include "core/engine/checkpoint/checkpoints.h"
#include "core/engine/common/python_library.h"
#include "core/engine/common/tensor_helpers.h"

namespace paceline {
namespace {

/// Each timing of the training ignores this much at its start, and then measures at least `trialTimingSeconds`.
constexpr double trialWarmUpSeconds = 0.8;
constexpr double trialTimingSeconds = 2;
/// A trial shortens the rounds of Local SGD, so that several fit into a timing, but not below this many local steps.
constexpr int64_t trialLocalSteps = 2;

/// The state of runTrial(). Each timing changes `spec_`, which the workload reads too, and starts from the original.
/// The names of the timings are stored, and the preflight looks for them.
class Trial {
public:
    Trial(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const Generation& generation,
          const RankServices& services)
        : spec_(spec), originalSpec_(spec), workload_(workload), modelGroup_(modelGroup), services_(services),
          tensorGroup_(generation.tensorGroup, spec.averagingDevice(), /*generation=*/0, services),
          controlGroup_(generation.controlGroup, at::kCPU, /*generation=*/0, services) {}

    void run() {
        if (modelGroup_.isModelParallel()) {
            timeModelParallel();
        } else {
            timeDataParallel();
        }
        if (ownPeakBytes_ > 0) {
            services_.recorder.event(TrialEvent{
                .name = "memory", .bytes = ownPeakBytes_, .usableBytes = static_cast<int64_t>(spec_.freeBytes)});
        }
        // This comes last, because the workload's own optimiser has its state only once it has stepped.
        timeSave();
    }

private:
    /// The result of a few seconds of training.
    struct Timing {
        double samplesPerSecond = 0; ///< It is 0 on all ranks but the leader.
        StepLog::Progress reached = {};
        int64_t peakBytes = 0; ///< On this rank's GPU. It is 0 on a CPU rank.
    };

    void timeModelParallel() {
        resetWeightsAndSpec();
        CadenceSettings& cadence = spec_.averaging.cadence;
        cadence.maxLocalSteps = cadence.localSteps.value_or(trialLocalSteps);
        ownPeakBytes_ = timeTraining("divided", tensorGroup_, controlGroup_).peakBytes;
    }

    void timeDataParallel() {
        for (const auto& [name, tensor] : workload_.state()) {
            initialWeights_[name] = tensor.to(at::kCPU, tensor.scalar_type(), /*non_blocking=*/false, /*copy=*/true);
        }
        const int64_t localBatch = localBatchSizes(originalSpec_.length.globalBatch, originalSpec_.shares.size())
                                       .at(static_cast<size_t>(controlGroup_.rank()));
        // First all ranks train by themselves at the same time. Then the fastest does so while the others are idle.
        const Timing beside = timeWithoutAveraging("beside", localBatch);
        const double localSpeed = beside.samplesPerSecond;
        peakBytesAlone_ = beside.peakBytes;
        if (controlGroup_.size() == 1) {
            ownPeakBytes_ = beside.peakBytes > 0 ? predictPeakBytes(originalSpec_.averaging.policy) : 0;
            return;
        }
        const ValuesByRank speeds = controlGroup_.allGather(std::vector{localSpeed});
        const bool isFastest = std::ranges::max_element(speeds) - speeds.begin() == controlGroup_.rank();
        if (isFastest) {
            timeWithoutAveraging("alone", localBatch);
        }
        timeAllReduce();

        // A round stays within about a second, however long a batch takes.
        const double slowestSpeed = std::ranges::min(speeds).front();
        const auto batchesPerSecond = static_cast<int64_t>(slowestSpeed / static_cast<double>(localBatch));
        const int64_t maxLocalSteps = std::max(trialLocalSteps, batchesPerSecond);
        const AveragingSpec& original = originalSpec_.averaging;
        const Rebalancing localSgdRebalancing =
            original.policyTraits().usesLocalSteps ? original.cadence.rebalancing : Rebalancing::Always;
        timePolicy("sync", PolicyKind::Sync, Rebalancing::Never, maxLocalSteps);
        timePolicy("balanced", PolicyKind::Sync, Rebalancing::Always, maxLocalSteps);
        timePolicy("cadence", PolicyKind::Cadence, localSgdRebalancing, maxLocalSteps);
        timePolicy("async", PolicyKind::Async, localSgdRebalancing, maxLocalSteps);
    }

    /// Each timing starts from the run's own initial weights, because replicas drift apart fastest early in training.
    /// The run is made endless, so that only the clock ends a timing.
    void resetWeightsAndSpec() {
        copyTensors(workload_.state(), initialWeights_);
        originalSpec_.fittingChunkSamples = spec_.fittingChunkSamples;
        originalSpec_.fittingChunkTokens = spec_.fittingChunkTokens;
        spec_ = originalSpec_;
        spec_.length.epochs.reset();
        spec_.length.steps = std::numeric_limits<int32_t>::max();
    }

    /// Trains as the only rank of a run.
    Timing timeWithoutAveraging(const char* name, int64_t batchSize) {
        resetWeightsAndSpec();
        spec_.averaging.policy = PolicyKind::Sync;
        spec_.shares = {1};
        spec_.length.globalBatch = batchSize;
        spec_.recordMetrics = false;
        return timeTraining(name, Group(), Group());
    }

    /// Adds what `policy` keeps on the GPU to the peak of this rank by itself.
    [[nodiscard]] int64_t predictPeakBytes(PolicyKind policy) const {
        const AveragingSpec& averaging = originalSpec_.averaging;
        const TrackedParameters tracked(workload_.parameters());
        const auto copyBytes =
            static_cast<size_t>(tracked.valueCount()) * tracked.reductionOptions().dtype().itemsize();
        const double copies = workingCopies(policy, averaging.outer, averaging.compression, controlGroup_.size() > 1);
        return peakBytesAlone_ + static_cast<int64_t>((copies - 1) * static_cast<double>(copyBytes));
    }

    /// Whether all ranks' GPUs have room for `policy`. Fragments and NCCL's buffers need some of that room.
    [[nodiscard]] bool fitsOnAllRanks(PolicyKind policy) const {
        constexpr double usableFraction = 0.9;
        const bool fits =
            peakBytesAlone_ == 0 || static_cast<double>(predictPeakBytes(policy)) <= usableFraction * spec_.freeBytes;
        return std::ranges::min(controlGroup_.allGather(std::vector{fits ? 1.0 : 0.0})).front() > 0;
    }

    void timePolicy(const char* name, PolicyKind policy, Rebalancing rebalancing, int64_t maxLocalSteps) {
        const AveragingSpec& own = originalSpec_.averaging;
        const bool isOwnPolicy = policy == own.policy;
        if (!isOwnPolicy && traitsOf(policy).usesLocalSteps && !fitsOnAllRanks(policy)) {
            return;
        }
        resetWeightsAndSpec();
        spec_.averaging.policy = policy;
        CadenceSettings& cadence = spec_.averaging.cadence;
        cadence.rebalancing = rebalancing;
        cadence.maxLocalSteps = std::min(cadence.maxLocalSteps, maxLocalSteps);
        if (cadence.localSteps) {
            cadence.localSteps = std::min(*cadence.localSteps, cadence.maxLocalSteps);
        }
        const Timing timing = timeTraining(name, tensorGroup_, controlGroup_);
        progress_ = timing.reached;
        if (isOwnPolicy && (traitsOf(policy).usesLocalSteps || rebalancing == own.cadence.rebalancing)) {
            ownPeakBytes_ = timing.peakBytes;
        }
    }

    /// Trains as `spec_` says, and measures over whole rounds, or under `sync` over whole report intervals.
    Timing timeTraining(const char* name, const Group& tensorGroup, const Group& controlGroup) {
        constexpr size_t minReports = 3;
        const auto takePeakBytes = [this] { return at::Device(spec_.device).is_cpu() ? 0 : takePeakGpuBytes(); };
        takePeakBytes();
        Replica replica(spec_, workload_, modelGroup_, services_);
        replica.log().setGroupRank(controlGroup.rank());
        replica.startAt(progress_);
        const std::unique_ptr<Policy> policy =
            makePolicy(spec_, replica, tensorGroup, controlGroup, services_.recorder);
        policy->onWeightsReplaced();

        const double warmUpEnd = services_.recorder.now() + trialWarmUpSeconds;
        std::vector<StepLog::Progress> reports; // The progress at the end of each round after the warm-up.
        const auto hasEnoughReports = [&] {
            return reports.size() >= minReports &&
                   reports.back().trainSeconds - reports.front().trainSeconds >= trialTimingSeconds;
        };
        const auto collectReportAndAskToStop = [&] {
            const StepLog::Progress& latest = replica.log().progress();
            const StepLog::Progress& previous = reports.empty() ? progress_ : reports.back();
            const bool isNew = latest.trainSeconds > previous.trainSeconds;
            if (!hasEnoughReports() && isNew && services_.recorder.now() > warmUpEnd) {
                reports.push_back(latest);
            }
            return replica.log().options().leads() && hasEnoughReports();
        };
        bool hasStopped = false;
        while (!hasStopped) { // A stream pauses at the end of each epoch.
            hasStopped = policy->trainUntil(replica.lastStep(), collectReportAndAskToStop);
        }
        if (!replica.log().options().leads()) {
            return {.reached = replica.log().progress(), .peakBytes = takePeakBytes()};
        }

        const int64_t samples = reports.back().position.samples - reports.front().position.samples;
        const double seconds = reports.back().trainSeconds - reports.front().trainSeconds;
        services_.recorder.event(TrialEvent{.name = name,
                                            .trainSeconds = seconds,
                                            .samples = samples,
                                            .rounds = std::ssize(reports) - 1,
                                            .step = reports.back().position.step});
        return {.samplesPerSecond = static_cast<double>(samples) / seconds,
                .reached = replica.log().progress(),
                .peakBytes = takePeakBytes()};
    }

    /// Records the median time of an all-reduce of the model's trainable values.
    void timeAllReduce() {
        constexpr size_t minRepeats = 2;
        constexpr size_t maxRepeats = 9;
        constexpr double budgetSeconds = 1;
        const TrackedParameters tracked(workload_.parameters());
        const Tensor result = at::zeros({tracked.valueCount()}, tracked.reductionOptions());
        const Tensor sent = originalSpec_.averaging.compression == Compression::None ? result : result.to(at::kHalf);
        std::vector<double> seconds;
        double totalSeconds = 0;
        const auto isWithinBudget = [&] { return seconds.size() < maxRepeats && totalSeconds < budgetSeconds; };
        while (seconds.size() < minRepeats || isWithinBudget()) {
            controlGroup_.barrier();
            const double start = services_.recorder.now();
            Group::Pending pending;
            tensorGroup_.startAllReduce(sent, result, pending);
            tensorGroup_.wait(pending);
            // The last rank to begin has waited for nobody, so the shortest time is that of the all-reduce itself.
            const ValuesByRank secondsByRank = controlGroup_.allGather(std::vector{services_.recorder.now() - start});
            seconds.push_back(std::ranges::min(secondsByRank).front());
            totalSeconds += seconds.back();
        }
        std::ranges::sort(seconds);
        services_.recorder.event(TrialEvent{.name = "collective",
                                            .trainSeconds = seconds[(seconds.size() - 1) / 2],
                                            .bytes = static_cast<int64_t>(sent.nbytes())});
    }

    void timeSave() {
        spec_ = originalSpec_;
        Replica replica(spec_, workload_, modelGroup_, services_);
        replica.log().setGroupRank(controlGroup_.rank());
        const std::unique_ptr<Policy> policy =
            makePolicy(spec_, replica, tensorGroup_, controlGroup_, services_.recorder);
        FrozenBaseline frozen;
        frozen.takeOnce(workload_, replica.tracked(), spec_.checkpoints.frozenWeights);
        services_.heartbeat.enter(SpanKind::Checkpoint);
        const double start = services_.recorder.now();
        const Checkpoints checkpoints(spec_, replica, *policy, frozen, controlGroup_, services_);
        const int64_t bytes = checkpoints.save({}, Checkpoints::Purpose::Trial);
        if (bytes > 0) {
            services_.recorder.event(
                TrialEvent{.name = "save", .trainSeconds = services_.recorder.now() - start, .bytes = bytes});
        }
        // This all-gather is a barrier for all ranks of the run, so none ends before the writer has finished.
        modelGroup_.makeAllGather(controlGroup_)({0.0});
    }

    RankSpec& spec_;
    RankSpec originalSpec_;
    Workload& workload_;
    ModelParallelGroup& modelGroup_;
    const RankServices& services_;
    Group tensorGroup_;
    Group controlGroup_;
    NamedTensors initialWeights_; ///< Copies on the CPU. A model-parallel trial has only one timing, and needs none.
    StepLog::Progress progress_;  ///< Each policy goes on from where the last ended, so their steps don't overlap.
    int64_t peakBytesAlone_ = 0;
    int64_t ownPeakBytes_ = 0; ///< Under the run's own settings.
};

} // namespace

void runTrial(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const Generation& generation,
              const RankServices& services) {
    Trial(spec, workload, modelGroup, generation, services).run();
}

} // namespace paceline

#include "core/engine/pipeline/layer_profiling.h"

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/device.h"
#include "core/engine/pipeline/layer_timing.h"
#include "core/engine/serialization/tensor_file.h"
#include "core/recording/plan_record.h"
#include "core/training/parallel/plan_forecast.h"

#include <malloc.h>

namespace paceline {
namespace {

/// Fits a link's latency and bandwidth to the mean times that `exchange` takes with a tiny tensor and with a large one.
LinkProfile fitLink(const Recorder& recorder, at::Device device, const std::function<void(const Tensor&)>& exchange) {
    constexpr int64_t largeValues = 1 << 17;
    constexpr double largeBytes = sizeof(float) * largeValues;
    const auto meanSeconds = [&](int64_t values, int repeats) {
        const Tensor probe = at::zeros({values}, at::TensorOptions(at::kFloat).device(device));
        exchange(probe); // A warm-up.
        const double start = recorder.now();
        for (int repeat = 0; repeat < repeats; ++repeat) {
            exchange(probe);
        }
        return (recorder.now() - start) / repeats;
    };
    const double tinySeconds = meanSeconds(1, /*repeats=*/8);
    const double largeSeconds = meanSeconds(largeValues, /*repeats=*/4);
    return {.seconds = tinySeconds, .secondsPerByte = std::max(0.0, largeSeconds - tinySeconds) / largeBytes};
}

/// How long a rank may take to time its layers.
double layerTimingSeconds(const RankSpec& spec) {
    constexpr double secondsIfOnlyProfiling = 4;
    constexpr double secondsToBalanceStages = 2.5;
    constexpr double secondsForOneStage = 0.1; // There are no stages to balance, so the times only feed the forecast.
    if (spec.profilesLayers) {
        return secondsIfOnlyProfiling;
    }
    const bool hasSeveralStages = spec.parallel.lanes > 1 || spec.parallel.stages.size() > 1;
    return hasSeveralStages ? secondsToBalanceStages : secondsForOneStage;
}

/// Reads what measureOnAllRanks() has returned. It writes the nodes' part into `outline`, and returns the members'
/// part.
ReplicaProfile unpackMeasurements(const std::vector<double>& measurements, ModelOutline& outline, int64_t memberCount) {
    auto next = measurements.begin();
    for (PlanNode& node : outline.nodes) {
        node.dtype = dtypeName(static_cast<at::ScalarType>(static_cast<int>(next[0])));
        node.savedActivationBytes = static_cast<int64_t>(next[1]);
        next += 2;
    }
    const auto valuesPerMember = (measurements.end() - next) / memberCount;
    ReplicaProfile profiles;
    while (next != measurements.end()) {
        profiles.push_back(DeviceProfile::fromValues({next, next + valuesPerMember}));
        next += valuesPerMember;
    }
    return profiles;
}

} // namespace

void LayerProfiler::agreeOnPlan(std::vector<double>& measurements, std::unique_ptr<ExecutionPlan>& plan) const {
    ModelOutline outline = plan ? plan->model : traceModel();
    checkAllHaveSameModel(outline);

    const ValuesByRank lengths = world.allGather(std::vector{static_cast<double>(measurements.size())});
    const auto longest = std::ranges::max_element(lengths);
    const bool isFirstPlan = longest->front() == 0;
    if (isFirstPlan) {
        // A plan with assumed speeds refuses impossible settings before any time is spent on measuring.
        makePlan(outline, spec.parallel, ReplicaProfile(replicaRanks.size(), assumedProfile(outline, 1)));
        measurements = measureOnAllRanks(outline);
    } else {
        const auto source = static_cast<int>(longest - lengths.begin());
        std::vector<double> buffer = measurements;
        buffer.resize(static_cast<size_t>(longest->front()));
        measurements = toDoubles(world.broadcast(source, at::tensor(buffer, at::kDouble)));
    }
    if (plan) {
        return;
    }

    const ReplicaProfile profiles = unpackMeasurements(measurements, outline, std::ssize(replicaRanks));
    plan = std::make_unique<ExecutionPlan>(makePlan(std::move(outline), spec.parallel, profiles));
    if (isFirstPlan && world.rank() == 0) {
        recordPlan(*plan, profiles);
    }
    if (!spec.profilesLayers) {
        model.loadModelPart(*plan, member);
        // The other members' layers have been in this rank's memory too. This returns that memory to the system.
        malloc_trim(0);
    }
}

ModelOutline LayerProfiler::traceModel() const {
    const Autocast autocast(at::Device(spec.device), spec.precision);
    return model.outline(spec.parallel.microBatchSamples);
}

void LayerProfiler::checkAllHaveSameModel(const ModelOutline& outline) const {
    if (const std::optional<int> other = firstRankToDiffer(modelFingerprint(outline), world)) {
        throw Failure(message("schema_differs", "The model of rank %1 has other layers or shapes than that of rank %2. "
                                                "Build the same model on every rank, and check the hosts' data_root.")
                          .arg(worldRanks[static_cast<size_t>(*other)])
                          .arg(worldRanks.front()));
    }
}

/// Returns the same list of numbers on all ranks. It begins with each node's output type and saved activation bytes,
/// which depend on the device, as the first rank has them. Each member's DeviceProfile follows.
std::vector<double> LayerProfiler::measureOnAllRanks(ModelOutline outline) const {
    const DeviceProfile localProfile = measureThisRank(outline);

    std::vector<double> nodeValues;
    for (const PlanNode& node : outline.nodes) {
        nodeValues.push_back(static_cast<double>(parseDtype(node.dtype)));
        nodeValues.push_back(static_cast<double>(node.savedActivationBytes));
    }
    std::vector<double> measurements = toDoubles(world.broadcast(0, at::tensor(nodeValues, at::kDouble)));

    const ValuesByRank profiles = world.allGather(localProfile.toValues());
    for (size_t memberIndex = 0; memberIndex < replicaRanks.size(); ++memberIndex) {
        std::ranges::copy(worstProfileOf(memberIndex, profiles).toValues(), std::back_inserter(measurements));
    }
    return measurements;
}

DeviceProfile LayerProfiler::measureThisRank(ModelOutline& outline) const {
    DeviceProfile profile = timeLayers(model, outline, spec, services, layerTimingSeconds(spec));
    // Without the barrier, the wait for a rank that is still timing its layers would count as a slow link.
    world.barrier();

    const auto hostOfMember = [this](size_t index) { return spec.hosts[static_cast<size_t>(replicaRanks[index])]; };
    const auto index = static_cast<size_t>(member);
    const bool sharesHostWithNext = index + 1 < replicaRanks.size() && hostOfMember(index) == hostOfMember(index + 1);
    profile.memoryBytes = spec.freeBytes;
    profile.toNext = timeLinkToNextMember();
    profile.copiesToNext = spec.device == "cpu" && sharesHostWithNext;
    profile.averaging = timeAllReduce();
    return profile;
}

/// Times round trips between neighbouring members. First each even member pings the next one, and then each odd member
/// does, so no member is in two exchanges at once. The last member gets an empty profile.
LinkProfile LayerProfiler::timeLinkToNextMember() const {
    const at::Device device(spec.device);
    LinkProfile toNext;
    for (const int parity : {0, 1}) {
        const bool pings = member % 2 == parity;
        const int peer = pings ? member + 1 : member - 1;
        if (peer < 0 || peer >= std::ssize(replicaRanks)) {
            continue;
        }
        const auto send = [&](const Tensor& probe) { transferQueue.await(transferQueue.send(probe, peer)); };
        const auto receive = [&](const Tensor& probe) {
            transferQueue.await(transferQueue.receive(probe.sizes(), probe.options(), peer));
        };
        const LinkProfile roundTrip = fitLink(services.recorder, device, [&](const Tensor& probe) {
            if (pings) {
                send(probe);
                receive(probe);
            } else {
                receive(probe);
                send(probe);
            }
        });
        if (pings) {
            toNext = {.seconds = roundTrip.seconds / 2, .secondsPerByte = roundTrip.secondsPerByte / 2};
        }
    }
    return toNext;
}

LinkProfile LayerProfiler::timeAllReduce() const {
    if (dataParallelGroup.size() == 1) {
        return {};
    }
    return fitLink(services.recorder, at::Device(spec.device),
                   [this](const Tensor& probe) { static_cast<void>(dataParallelGroup.allReduce(probe)); });
}

/// All replicas follow one plan, so a member counts as the worst of the ranks that have its place in any replica.
/// `profiles` is indexed by group rank in `world`.
DeviceProfile LayerProfiler::worstProfileOf(size_t memberIndex, const ValuesByRank& profiles) const {
    std::vector<DeviceProfile> candidates;
    for (const std::vector<int>& replica : spec.parallel.replicas) {
        if (const auto found = std::ranges::find(worldRanks, replica[memberIndex]); found != worldRanks.end()) {
            const auto groupRank = static_cast<size_t>(found - worldRanks.begin());
            candidates.push_back(DeviceProfile::fromValues(profiles[groupRank]));
        }
    }
    DeviceProfile worst = candidates.front();
    for (const DeviceProfile& candidate : candidates) {
        worst.mergeWorstCase(candidate);
    }
    return worst;
}

void LayerProfiler::recordPlan(const ExecutionPlan& plan, const ReplicaProfile& profiles) const {
    const PlanForecast forecast(plan, profiles);
    services.recorder.event(plannedEvent(plan, forecast));
    if (spec.profilesLayers) {
        services.recorder.event(layersProfiledEvent(plan.model, profiles));
    }
    for (const Message& warning : forecast.warnings(plan)) {
        services.recorder.event(WarningEvent{.message = warning});
    }
}

} // namespace paceline

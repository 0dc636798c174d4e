#include "core/engine/pipeline/layer_profiling.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/common/device.h"
#include "core/engine/pipeline/layer_timing.h"
#include "core/engine/serialization/tensor_file.h"
#include "core/recording/plan_record.h"
#include "core/training/parallel/plan_forecast.h"

#include <malloc.h>

namespace paceline {
namespace {

constexpr int64_t probeValues = 1 << 17;

/// From the mean times of an almost empty `exchange` and of a large one.
LinkProfile fitLink(const Recorder& recorder, at::Device device, const std::function<void(const Tensor&)>& exchange) {
    const auto time = [&](int64_t values, int repeats) {
        const Tensor probe = at::zeros({values}, at::TensorOptions(at::kFloat).device(device));
        exchange(probe);
        const double start = recorder.now();
        for (int repeat = 0; repeat < repeats; ++repeat) {
            exchange(probe);
        }
        return (recorder.now() - start) / repeats;
    };
    const double empty = time(1, 8);
    return {empty, std::max(0.0, time(probeValues, 4) - empty) / (4.0 * probeValues)};
}

} // namespace

/// Even members with their next, then odd ones.
LinkProfile Survey::timeLink() const {
    const at::Device device(spec.device);
    LinkProfile own;
    for (const int parity : {0, 1}) {
        const bool calls = member % 2 == parity;
        const int peer = member + (calls ? 1 : -1);
        if (peer < 0 || peer >= std::ssize(replicaRanks)) {
            continue;
        }
        const LinkProfile thereAndBack = fitLink(services.recorder, device, [&](const Tensor& probe) {
            for (const bool sends : {calls, !calls}) {
                transferQueue.await(sends ? transferQueue.send(probe, peer)
                                          : transferQueue.receive(probe.sizes(), probe.options(), peer));
            }
        });
        own = calls ? LinkProfile{thereAndBack.seconds / 2, thereAndBack.secondsPerByte / 2} : own;
    }
    return own;
}

LinkProfile Survey::timeAveraging() const {
    const auto sum = [this](const Tensor& probe) { static_cast<void>(replicas.summed(probe)); };
    return replicas.size() > 1 ? fitLink(services.recorder, at::Device(spec.device), sum) : LinkProfile();
}

/// Each node's type and kept bytes, which depend on the device, as the first rank has them; then each member's figures.
std::vector<double> Survey::measure(ModelOutline outline) const {
    const auto hostOf = [this](size_t place) { return spec.hosts[static_cast<size_t>(replicaRanks[place])]; };
    const auto place = static_cast<size_t>(member);
    const bool isOpen = std::max<int64_t>(spec.parallel.lanes, std::ssize(spec.parallel.stages)) > 1;
    DeviceProfile own = timeLayers(model, outline, spec, services, spec.survey ? 4 : isOpen ? 2.5 : 0.1);
    static_cast<void>(world.gather(std::vector{0.0}));
    own.memoryBytes = spec.freeBytes;
    own.toNext = timeLink();
    own.copiesToNext = spec.device == "cpu" && place + 1 < replicaRanks.size() && hostOf(place) == hostOf(place + 1);
    own.averaging = timeAveraging();

    std::vector<double> found;
    for (const PlanNode& node : outline.nodes) {
        found.insert(found.end(), {static_cast<double>(dtypeNamed(node.dtype)), static_cast<double>(node.keptBytes)});
    }
    std::vector<double> basis = valuesOf(world.broadcastFrom(0, at::tensor(found, at::kDouble)));
    const Gathered all = world.gather(own.figures());
    for (size_t index = 0; index < replicaRanks.size(); ++index) {
        std::vector<DeviceProfile> alike;
        for (const std::vector<int>& replica : spec.parallel.replicas) {
            if (const auto groupRank = std::ranges::find(worldRanks, replica[index]); groupRank != worldRanks.end()) {
                alike.push_back(DeviceProfile::fromFigures(all[static_cast<size_t>(groupRank - worldRanks.begin())]));
                alike.front().takeWorse(alike.back());
            }
        }
        std::ranges::copy(alike.front().figures(), std::back_inserter(basis));
    }
    return basis;
}

void Survey::settle(std::vector<double>& basis, std::unique_ptr<ExecutionPlan>& plan) const {
    ModelOutline outline = plan ? plan->model : [this] {
        const Autocast autocast(at::Device(spec.device), spec.precision);
        return model.outline(spec.parallel.microSamples);
    }();
    if (const auto other = firstToDiffer(outlineText(outline), world)) {
        throw Failure(message("schema_differs", "The model of rank %1 has other layers or shapes than that of rank %2. "
                                                "Build the same model on every rank, and check the hosts' data_root.")
                          .arg(worldRanks[static_cast<size_t>(*other)])
                          .arg(worldRanks.front()));
    }
    const Gathered lengths = world.gather(std::vector{static_cast<double>(basis.size())});
    const auto longest = std::ranges::max_element(lengths);
    const bool isNew = longest->front() == 0;
    if (isNew) {
        // What is impossible is refused before anything is timed.
        makePlan(outline, spec.parallel, ReplicaProfile(replicaRanks.size(), assumedProfile(outline, 1)));
        basis = measure(outline);
    } else {
        std::vector<double> room = basis;
        room.resize(static_cast<size_t>(longest->front()));
        basis =
            valuesOf(world.broadcastFrom(static_cast<int>(longest - lengths.begin()), at::tensor(room, at::kDouble)));
    }
    if (plan) {
        return;
    }
    auto next = basis.begin();
    for (PlanNode& node : outline.nodes) {
        node.dtype = dtypeName(static_cast<at::ScalarType>(static_cast<int>(*next++)));
        node.keptBytes = static_cast<int64_t>(*next++);
    }
    ReplicaProfile modelGroup;
    for (const auto each = (basis.end() - next) / std::ssize(replicaRanks); next != basis.end(); next += each) {
        modelGroup.push_back(DeviceProfile::fromFigures({next, next + each}));
    }
    plan = std::make_unique<ExecutionPlan>(makePlan(std::move(outline), spec.parallel, modelGroup));
    if (isNew && world.rank() == 0) {
        tell(*plan, modelGroup);
    }
    if (!spec.survey) {
        model.keep(*plan, member);
        malloc_trim(0); // The other members' layers have passed through.
    }
}

void Survey::tell(const ExecutionPlan& plan, const ReplicaProfile& modelGroup) const {
    const PlanForecast forecast(plan, modelGroup);
    services.recorder.event("planned", planSummary(plan, forecast));
    if (spec.survey) {
        services.recorder.event("surveyed", surveyRecord(plan.model, modelGroup));
    }
    for (const Message& warning : forecast.warnings(plan)) {
        services.recorder.event("warning", JsonText().add("message", warning));
    }
}

} // namespace paceline

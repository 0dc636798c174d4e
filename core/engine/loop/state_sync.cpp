#include "core/engine/loop/state_sync.h"

#include "core/engine/checkpoint/frozen_tensors.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"

namespace paceline {
namespace {

/// A polynomial hash of the model's schema and the data's summary. It is small enough to be exact as a double.
int64_t workloadFingerprint(const Workload& workload) {
    constexpr uint64_t multiplier = 1'000'003;
    constexpr uint64_t modulus = 999'999'999'999'989;
    uint64_t hash = 0;
    for (const char byte : schemaText(workload.wholeState()) + dataSummary(workload)) {
        hash = hash * multiplier + static_cast<uint8_t>(byte);
    }
    return static_cast<int64_t>(hash % modulus);
}

} // namespace

void StateSync::Summary::forEachMember(const auto& visit) {
    visit(agreedSamples);
    visit(fingerprint);
    visit(position.step);
    visit(position.epoch);
    visit(position.cursor);
    visit(position.samples);
    visit(trainSeconds);
    visit(patchCount);
    visit(wasLeader);
    visit(reportedStep);
    visit(evaluatedStep);
    visit(savedStep);
    visit(bestStep);
    visit(bestValue);
    visit(latestStep);
    visit(latestValue);
    visit(validationsSinceBest);
    visit(earlyLastStep);
}

void StateSync::run(const ApplyPatch& applyPatch) {
    checkModelParallelGroupAgrees();
    exchangeSummaries();
    checkFingerprints();
    checkSamples();
    agreeOnTrackedParameters();
    catchUpOnPatches(applyPatch);
    if (std::ranges::any_of(summaries_, [this](const Summary& rank) { return isBehind(rank); })) {
        sendModelAndOptimizer();
    }
    broadcastPolicyState();
    std::vector<MetricReading> unreportedMeans = exchangeUnreportedReadings();
    policy_.resynchronize(donor_, isBehind(summaryOf(controlGroup_.rank())));

    // That was the last collective.
    history_.holdsModel = true;
    mergeHistories();
    recordUnreportedReadings(std::move(unreportedMeans));
}

/// The ranks of a model-parallel replica hold different parts of the model, so none can bring another up to date.
void StateSync::checkModelParallelGroupAgrees() const {
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    if (!modelGroup.isModelParallel()) {
        return;
    }
    const Balance balance = balanceFromTensors(policy_.sharedState());
    const std::string progress =
        c10::str(history_.holdsModel, " ", policy_.agreedSamples(), " ", replica_.batchesTrained(), " ",
                 history_.patches.size(), " ", balance.ratios, " ", balance.secondsPerUnit);
    if (firstRankToDiffer(progress, modelGroup.controlGroup())) {
        throw Failure(message("state_lost", "The ranks of its replica were interrupted at different points."));
    }
}

StateSync::Summary StateSync::summarizeThisRank() const {
    const StepLog::Progress& progress = replica_.log().progress();
    Summary summary{.agreedSamples = history_.holdsModel ? policy_.agreedSamples() : -1,
                    .fingerprint = workloadFingerprint(replica_.workload()),
                    .position = progress.position,
                    .trainSeconds = progress.trainSeconds,
                    .patchCount = std::ssize(history_.patches),
                    .wasLeader = history_.wasLeader,
                    .reportedStep = history_.reportedStep,
                    .evaluatedStep = history_.evaluatedStep,
                    .savedStep = history_.savedStep,
                    .validationsSinceBest = history_.validationsSinceBest,
                    .earlyLastStep = history_.earlyLastStep};
    if (history_.latest) {
        summary.latestStep = history_.latest->step;
        summary.latestValue = history_.latest->value;
    }
    if (history_.best) {
        summary.bestStep = history_.best->step;
        summary.bestValue = history_.best->value;
    }
    return summary;
}

void StateSync::exchangeSummaries() {
    std::vector<double> localRow;
    summarizeThisRank().forEachMember([&](auto member) { localRow.push_back(static_cast<double>(member)); });
    const AllGatherFunction allGather = replica_.modelGroup().makeAllGather(controlGroup_);
    for (const std::vector<double>& row : allGather(localRow)) {
        size_t column = 0;
        summaries_.emplace_back().forEachMember([&]<typename Number>(Number& member) {
            member = static_cast<Number>(row[column]);
            ++column;
        });
    }
    donor_ = groupRankWithHighest(&Summary::agreedSamples);
    if (summaryOf(donor_).agreedSamples < 0) {
        throw Failure(message("state_lost", "None of the remaining ranks holds the whole model."));
    }
}

/// A rank whose model or data differs from the donor's fails. The others give this generation up, and wait for one
/// without that rank.
void StateSync::checkFingerprints() const {
    const auto differsFromDonor = [this](const Summary& rank) {
        return rank.fingerprint != summaryOf(donor_).fingerprint;
    };
    if (differsFromDonor(summaryOf(controlGroup_.rank()))) {
        throw Failure(message("data_differs", "Its model or its data differs from the other ranks'. Correct the "
                                              "host's data_root, or leave it out to have the data copied."));
    }
    if (std::ranges::any_of(summaries_, differsFromDonor)) {
        throw GroupBroken({});
    }
}

void StateSync::checkSamples() const {
    const Workload& workload = replica_.workload();
    const std::string donorSamples = broadcastBytes(donor_, workload.describeSamples(), controlGroup_);
    if (!history_.holdsModel) {
        workload.checkSamples(donorSamples, globalRanks_[static_cast<size_t>(donor_)]);
    }
}

/// A step that unfroze a parameter may have reached only some ranks, and a rank that joins has seen no such step. So
/// all ranks track whatever any of them does.
void StateSync::agreeOnTrackedParameters() {
    std::vector<double> isTracked(replica_.tracked().all().size());
    for (const size_t index : replica_.tracked().indices()) {
        isTracked[index] = 1;
    }
    for (const std::vector<double>& isTrackedByRank : controlGroup_.allGather(isTracked)) {
        replica_.track(indicesOfPositive(isTrackedByRank));
    }
    policy_.onTrackedParametersChanged();
}

/// The rank that has seen the most hot patches broadcasts each one that any rank lacks.
void StateSync::catchUpOnPatches(const ApplyPatch& applyPatch) {
    const int source = groupRankWithHighest(&Summary::patchCount);
    const auto fewestPatches = static_cast<size_t>(std::ranges::min(summaries_, {}, &Summary::patchCount).patchCount);
    const auto mostPatches = static_cast<size_t>(summaryOf(source).patchCount);
    for (size_t index = fewestPatches; index < mostPatches; ++index) {
        const bool isKnown = index < history_.patches.size();
        const std::string patch = broadcastBytes(source, isKnown ? history_.patches[index] : "", controlGroup_);
        if (isKnown) {
            continue;
        }
        history_.patches.push_back(patch);
        const bool wasDeclined = patch.empty();
        if (!wasDeclined) {
            replica_.workload().offerPatch(patch);
            applyPatch(patch);
        }
    }
}

void StateSync::sendModelAndOptimizer() {
    const bool isReceiver = isBehind(summaryOf(controlGroup_.rank()));
    const bool heldModel = history_.holdsModel;
    history_.holdsModel = !isReceiver; // A transfer that breaks off leaves a receiver with a mix of two models.
    std::vector<int> receivers;
    for (int groupRank = 0; groupRank < controlGroup_.size(); ++groupRank) {
        if (isBehind(summaryOf(groupRank))) {
            receivers.push_back(groupRank);
        }
    }

    Workload& workload = replica_.workload();
    NamedTensors state = withPrefix("model/", stateWithoutCommonFrozen(workload, replica_.tracked(), controlGroup_));
    state.merge(withPrefix("optimizer/", replica_.optimizer().state()));
    for (const auto& [name, tensor] : state) {
        const Tensor donorValues = controlGroup_.multicast(donor_, receivers, tensor);
        if (isReceiver) {
            tensor.copy_(donorValues);
        }
    }
    std::string sentPickle = controlGroup_.rank() == donor_ ? workload.packExtraState(/*withOptimizer=*/true) : "";
    std::vector<ExtraState> extraStates;
    extraStates.push_back({.pickle = multicastBytes(donor_, receivers, std::move(sentPickle), controlGroup_)});
    if (!isReceiver) {
        return;
    }

    // A rank that was only a step behind takes the donor's optimiser, and keeps the rest of its own extra state.
    int ownIndex = -1;
    if (heldModel) {
        ownIndex = 1;
        extraStates.push_back({.pickle = workload.packExtraState(/*withOptimizer=*/false)});
    }
    const Summary& donor = summaryOf(donor_);
    workload.restoreExtraState(extraStates, /*samples=*/{1, 1}, donor.position.step, ownIndex);
    replica_.startAt({.position = donor.position,
                      .trainSeconds = donor.trainSeconds,
                      .ownSamples = replica_.log().progress().ownSamples});
}

void StateSync::broadcastPolicyState() {
    NamedTensors state = policy_.sharedState();
    for (auto& [name, tensor] : state) {
        tensor = controlGroup_.broadcast(donor_, tensor);
    }
    policy_.restoreSharedState(state);
}

std::vector<MetricReading> StateSync::exchangeUnreportedReadings() const {
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    std::vector<MetricReading> readings;
    if (modelGroup.holdsLoss()) {
        readings = history_.unreportedReadings;
    }
    return exchangeStatistics(modelGroup.makeAllGather(controlGroup_), {}, readings).means;
}

void StateSync::mergeHistories() {
    history_.evaluatedStep = lastRecorder(&Summary::evaluatedStep).evaluatedStep;
    history_.validationsSinceBest = lastRecorder(&Summary::evaluatedStep).validationsSinceBest;
    history_.savedStep = lastRecorder(&Summary::savedStep).savedStep;
    history_.earlyLastStep = summaryOf(groupRankWithHighest(&Summary::earlyLastStep)).earlyLastStep;
    // The generation may have broken before all ranks had the result of a validation.
    if (const Summary& newest = summaryOf(groupRankWithHighest(&Summary::latestStep)); newest.latestStep >= 0) {
        history_.latest = Score{.step = newest.latestStep, .value = newest.latestValue};
        replica_.workload().onValidated(*history_.latest);
    }
    // A step becomes the best only by beating those before it, so the latest is the best of all.
    const Summary& latest = summaryOf(groupRankWithHighest(&Summary::bestStep));
    if (latest.bestStep >= 0) {
        history_.best = Score{.step = latest.bestStep, .value = latest.bestValue};
    }
}

/// Fills the gap that the broken generation has left in the charts.
void StateSync::recordUnreportedReadings(std::vector<MetricReading> means) {
    const int64_t reportedStep = lastRecorder(&Summary::reportedStep).reportedStep;
    const int64_t reachedStep = replica_.log().progress().position.step;
    std::erase_if(means,
                  [&](const MetricReading& mean) { return mean.step <= reportedStep || mean.step > reachedStep; });
    const StepLog::Options& options = replica_.log().options();
    if (options.leads() && options.metrics) {
        Records records;
        recordReadings(means, [this](int64_t /*step*/) { return recorder_.now(); }, records);
        recorder_.add(std::move(records));
    }
    history_.unreportedReadings.clear();
    history_.reportedStep = reachedStep;
}

bool StateSync::isBehind(const Summary& rank) const {
    return rank.agreedSamples < summaryOf(donor_).agreedSamples;
}

int StateSync::groupRankWithHighest(int64_t Summary::* member) const {
    return static_cast<int>(std::ranges::max_element(summaries_, {}, member) - summaries_.begin());
}

/// A leader that has survived knows what it has recorded. One that is lost had recorded whatever any rank saw
/// completed.
const StateSync::Summary& StateSync::lastRecorder(int64_t Summary::* step) const {
    const int groupRank = summaryOf(0).wasLeader ? 0 : groupRankWithHighest(step);
    return summaryOf(groupRank);
}

} // namespace paceline

#include "core/engine/loop/state_sync.h"

#include "core/engine/checkpoint/schema.h"
#include "core/engine/collectives/gather.h"

namespace paceline {
namespace {

enum OfStanding : uint8_t {
    Agreed, ///< -1 without the model.
    Fingerprint,
    StepsDone,
    EpochsDone,
    Cursor,
    SamplesDone,
    TrainSeconds,
    PatchCount,
    Led,
    Reported,
    Evaluated,
    Saved,
    BestStep, ///< -1 without one.
    BestValue,
};

double fingerprintOf(const Workload& workload) {
    uint64_t hash = 0;
    for (const char byte : schemaText(workload.wholeState()) + dataText(workload)) {
        hash = hash * 1'000'003 + static_cast<uint8_t>(byte);
    }
    return static_cast<double>(hash % 999'999'999'999'989);
}

template <typename... Numbers>
std::vector<double> asFigures(Numbers... numbers) {
    return {static_cast<double>(numbers)...};
}

int groupRankWithMost(const Gathered& ranks, OfStanding field) {
    return static_cast<int>(std::ranges::max_element(ranks, {}, [&](const auto& rank) { return rank[field]; }) -
                            ranks.begin());
}

} // namespace

bool StateSync::isBehind(const std::vector<double>& rank) const {
    return rank[Agreed] < ranks_[static_cast<size_t>(donor_)][Agreed];
}

void StateSync::exchangeStandings() {
    const StepLog::Progress& progress = replica_.log().progress();
    const Position& at = progress.position;
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    const Balance balance = savedBalance(policy_.sharedState());
    const std::string standing = c10::str(own_.holdsModel, " ", policy_.agreedSamples(), " ", replica_.batchesTrained(),
                                          " ", own_.patches.size(), " ", balance.ratios, " ", balance.unitSeconds);
    if (modelGroup.isModelParallel() && firstToDiffer(standing, modelGroup.control())) {
        throw Failure(message("state_lost", "The ranks of its replica were interrupted at different points."));
    }
    const Score best = own_.best.value_or(Score{-1, 0});
    ranks_ = modelGroup.gatherer(control_)(
        asFigures(own_.holdsModel ? policy_.agreedSamples() : -1, fingerprintOf(replica_.workload()), at.step, at.epoch,
                  at.cursor, at.samples, progress.trainSeconds, own_.patches.size(), own_.led, own_.reportedStep,
                  own_.evaluatedStep, own_.savedStep, best.step, best.value));
    donor_ = groupRankWithMost(ranks_, Agreed);
    const std::vector<double>& donor = ranks_[static_cast<size_t>(donor_)];
    if (donor[Agreed] < 0) {
        throw Failure(message("state_lost", "None of the remaining ranks holds the whole model."));
    }
    const auto differs = [&](const std::vector<double>& rank) { return rank[Fingerprint] != donor[Fingerprint]; };
    if (differs(ranks_[static_cast<size_t>(control_.rank())])) {
        throw Failure(message("data_differs", "Its model or its data differs from the other ranks'. Correct the "
                                              "host's data_root, or leave it out to have the data copied."));
    }
    if (std::ranges::any_of(ranks_, differs)) {
        throw GroupBroken({});
    }
}

void StateSync::checkSamples() const {
    const Workload& workload = replica_.workload();
    const std::string donors = bytesFrom(donor_, workload.describeSamples(), control_);
    if (!own_.holdsModel) {
        workload.checkSamples(donors, members_[static_cast<size_t>(donor_)]);
    }
}

/// A step that unfroze a parameter may have reached only some ranks, and a rank that joins has seen none.
void StateSync::agreeOnTracked() {
    std::vector<double> flags(replica_.tracked().all().size());
    for (const size_t index : replica_.tracked().indices()) {
        flags[index] = 1;
    }
    for (const std::vector<double>& rank : control_.gather(flags)) {
        replica_.track(positivePlaces(rank));
    }
    policy_.takeTracked();
}

void StateSync::catchUpOnPatches(const ApplyPatch& applyPatch) {
    const int source = groupRankWithMost(ranks_, PatchCount);
    const auto fewest = std::ranges::min(ranks_, {}, [](const auto& rank) { return rank[PatchCount]; })[PatchCount];
    for (auto number = static_cast<size_t>(fewest);
         static_cast<double>(number) < ranks_[static_cast<size_t>(source)][PatchCount]; ++number) {
        const bool known = number < own_.patches.size();
        if (const std::string patch = bytesFrom(source, known ? own_.patches[number] : "", control_); !known) {
            own_.patches.push_back(patch);
            if (!patch.empty()) {
                replica_.workload().takePatch(patch);
                applyPatch(patch);
            }
        }
    }
}

void StateSync::passState() {
    const bool behind = isBehind(ranks_[static_cast<size_t>(control_.rank())]);
    const bool held = std::exchange(own_.holdsModel, !behind);
    Workload& workload = replica_.workload();
    NamedTensors state = prefixed("model/", workload.state());
    state.merge(prefixed("optimizer/", replica_.optimizer().state()));
    for (const auto& [name, tensor] : state) {
        if (const Tensor values = control_.broadcastFrom(donor_, tensor); behind) {
            tensor.copy_(values);
        }
    }
    std::vector<Extras> extras(1);
    extras[0].pickle = bytesFrom(donor_, control_.rank() == donor_ ? workload.packExtras(true) : "", control_);
    if (!behind) {
        return;
    }
    const std::vector<double>& donor = ranks_[static_cast<size_t>(donor_)];
    const auto whole = [&](OfStanding field) { return static_cast<int64_t>(donor[field]); };
    // A rank that was only a step behind takes the optimiser, and keeps the rest of its own.
    if (held) {
        extras.push_back({workload.packExtras(false)});
    }
    workload.restoreExtras(extras, {1, 1}, whole(StepsDone), held ? 1 : -1);
    replica_.startAt({{whole(StepsDone), whole(EpochsDone), whole(Cursor), whole(SamplesDone)},
                      donor[TrainSeconds],
                      replica_.log().progress().ownSamples});
}

void StateSync::recordUnreported(std::vector<Reading> means, int64_t after) {
    const int64_t reached = replica_.log().progress().position.step;
    std::erase_if(means, [&](const Reading& mean) { return mean.step <= after || mean.step > reached; });
    if (replica_.log().options().leads() && replica_.log().options().metrics) {
        Records records;
        recordReadings(means, [this](int64_t) { return recorder_.now(); }, records);
        recorder_.add(std::move(records));
    }
    own_.unreported.clear();
    own_.reportedStep = reached;
}

void StateSync::run(const ApplyPatch& applyPatch) {
    exchangeStandings();
    const bool behind = isBehind(ranks_[static_cast<size_t>(control_.rank())]);
    checkSamples();
    agreeOnTracked();
    catchUpOnPatches(applyPatch);
    if (std::ranges::any_of(ranks_, [this](const auto& rank) { return isBehind(rank); })) {
        passState();
    }
    NamedTensors shared = policy_.sharedState();
    std::ranges::for_each(shared, [this](auto& entry) { entry.second = control_.broadcastFrom(donor_, entry.second); });
    policy_.restore(shared);
    std::vector<Reading> means =
        exchangeFigures(replica_.modelGroup().gatherer(control_), {},
                        replica_.modelGroup().holdsLoss() ? own_.unreported : std::vector<Reading>())
            .means;
    policy_.reunite(donor_, behind);

    own_.holdsModel = true;
    // A leader that is still there knows what it has written. One that is lost wrote what any rank saw closed.
    const auto done = [this](OfStanding field) {
        return static_cast<int64_t>(
            ranks_[ranks_[0][Led] > 0 ? 0 : static_cast<size_t>(groupRankWithMost(ranks_, field))][field]);
    };
    own_.evaluatedStep = done(Evaluated);
    own_.savedStep = done(Saved);
    // A later best is a better one.
    if (const std::vector<double>& latest = ranks_[static_cast<size_t>(groupRankWithMost(ranks_, BestStep))];
        latest[BestStep] >= 0) {
        own_.best = Score{static_cast<int64_t>(latest[BestStep]), latest[BestValue]};
    }
    recordUnreported(std::move(means), done(Reported));
}

} // namespace paceline

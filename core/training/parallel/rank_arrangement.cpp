// arrangeRanks() of parallel_spec.h: lays the run's ranks out as replicas x pipeline lanes x tensor-parallel ranks,
// much like a device mesh. A lane is the group of `tp_size` ranks that runs a pipeline stage, or several interleaved
// stages.
//
// The settings may name the devices of all stages, of some, or of none. The first replica is built around those that
// are named, and filled up with free ranks. The remaining ranks then form further replicas of the same layout.

#include "core/training/parallel/parallel_spec.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace paceline {
namespace {

/// Holds what the steps of arrangeRanks() share, such as the ranks that have already been given to a lane.
class RankArranger {
public:
    RankArranger(ParallelRequest request, int rankCount) : request_(std::move(request)), rankCount_(rankCount) {
        for (const LayerRule& rule : request_.rules) {
            ranksInRules_.insert(rule.devices.begin(), rule.devices.end());
        }
    }

    ParallelSpec arrange() {
        ParallelSpec spec{.schedule = request_.schedule, .splitDim = request_.splitDim, .rules = request_.rules};
        const std::optional<int> stages = stageCount();
        ranksPerLane_ = tensorParallelSize(stages.value_or(1));
        const bool stagesFollowRules = !stages && ranksPerLane_ <= 1 && !request_.rules.empty();
        if (!stagesFollowRules) {
            assignStages(spec, stages.value_or(1));
        } else if (request_.schedule == Schedule::Interleaved) {
            throw PlanFailure(stagesKey, message("missing", "The interleaved schedule needs this: give a number."));
        } else {
            spec.lanes = countDeviceSetsInRules();
        }
        formReplicas(spec);
        return spec;
    }

private:
    static constexpr int unnamed = -1; ///< Stands for a rank that the settings leave open.
    static constexpr const char* stagesKey = "pipeline_config.num_stages";
    static constexpr const char* stageDevicesKey = "pipeline_config.stage_devices";
    static constexpr const char* tensorDevicesKey = "tensor_parallel_config.devices";

    /// Returns the number of stages that the settings give or imply, if they do.
    [[nodiscard]] std::optional<int> stageCount() const {
        const auto listed = static_cast<int>(request_.stageDevices.size());
        if (listed > 0 && request_.stages.value_or(listed) != listed) {
            throw PlanFailure(stageDevicesKey,
                              message("stage_count", "There are %2 stages, but this lists %1. Give a device for each.")
                                  .arg(listed)
                                  .arg(request_.stages.value_or(0)));
        }
        const std::optional<int> explicitCount = listed > 0 ? listed : request_.stages;
        int impliedByRules = 0;
        for (const LayerRule& rule : request_.rules) {
            impliedByRules = std::max(impliedByRules, rule.stage.value_or(-1) + 1);
            if (explicitCount && impliedByRules > *explicitCount) {
                throw PlanFailure(rule.key(), message("no_such_stage", "There is no stage %1. Choose from 0 to %2.")
                                                  .arg(impliedByRules - 1)
                                                  .arg(*explicitCount - 1));
            }
        }
        if (explicitCount) {
            return explicitCount;
        }
        if (impliedByRules > 1) {
            return impliedByRules;
        }
        // A layer_placement that leaves the devices open means one stage on every rank.
        const bool hasPlacement = request_.autoPlacement || !request_.rules.empty();
        const bool isTensorParallel = request_.tensorParallelSize.value_or(1) != 1 || !request_.tensorDevices.empty();
        if (hasPlacement && ranksInRules_.size() < 2 && !isTensorParallel) {
            return rankCount_;
        }
        return std::nullopt;
    }

    /// Returns `tp_size`, or infers it from the tensor-parallel devices, which list either every stage's ranks or only
    /// the first stage's.
    [[nodiscard]] int tensorParallelSize(int stages) const {
        const std::vector<int>& devices = request_.tensorDevices;
        const auto listed = static_cast<int>(devices.size());
        const int inferred = listed % stages == 0 ? listed / stages : listed;
        const int size = request_.tensorParallelSize.value_or(std::max(1, inferred));
        const bool hasDuplicates = std::set(devices.begin(), devices.end()).size() != devices.size();
        if (hasDuplicates || listed % size != 0 || listed / size > stages) {
            throw PlanFailure(tensorDevicesKey,
                              message("tensor_devices", "There are %1 devices for a tp_size of %2. Name that many "
                                                        "different ones, for the first stage or for each.")
                                  .arg(listed)
                                  .arg(size));
        }
        return size;
    }

    [[nodiscard]] int countDeviceSetsInRules() const {
        std::set<std::vector<int>> deviceSets;
        for (const LayerRule& rule : request_.rules) {
            if (!rule.devices.empty()) {
                deviceSets.insert(rule.devices);
            }
        }
        return static_cast<int>(deviceSets.size());
    }

    /// Returns for each stage the rank that `stage_devices` or a rule names for it, or `unnamed`.
    [[nodiscard]] std::vector<int> namedRankByStage(int stages) const {
        std::vector<int> namedRanks = request_.stageDevices;
        namedRanks.resize(static_cast<size_t>(stages), unnamed);
        for (const LayerRule& rule : request_.rules) {
            if (rule.stage && rule.devices.size() == 1) {
                int& namedRank = namedRanks[static_cast<size_t>(*rule.stage)];
                if (namedRank == unnamed) {
                    namedRank = rule.devices.front();
                }
            }
        }
        return namedRanks;
    }

    /// With `stage_devices`, each different device is a lane. Otherwise this picks the most lanes that suit the number
    /// of ranks and get at least two stages each.
    [[nodiscard]] int countInterleavedLanes(const std::vector<int>& namedByStage) const {
        if (!request_.stageDevices.empty()) {
            return static_cast<int>(std::set(namedByStage.begin(), namedByStage.end()).size());
        }
        const auto stages = static_cast<int>(namedByStage.size());
        for (int lanes = stages / 2; lanes > 1; --lanes) {
            if (stages % lanes == 0 && rankCount_ % (int64_t{lanes} * ranksPerLane_) == 0) {
                return lanes;
            }
        }
        return stages;
    }

    /// Returns for each lane the rank that is named for any of its stages, or `unnamed`. Throws if its stages disagree.
    [[nodiscard]] static std::vector<int> namedRankByLane(const std::vector<int>& namedByStage, size_t lanes) {
        std::vector<int> namedByLane = namedByStage;
        namedByLane.resize(lanes);
        for (size_t stage = lanes; stage < namedByStage.size(); ++stage) {
            int& laneRank = namedByLane[stage % lanes];
            if (laneRank == unnamed) {
                laneRank = namedByStage[stage];
            }
            const bool disagrees = namedByStage[stage] != unnamed && namedByStage[stage] != laneRank;
            if (namedByStage.size() % lanes != 0 || disagrees) {
                throw PlanFailure(stageDevicesKey,
                                  message("not_in_turn", "Under the interleaved schedule the %1 stages go to the %2 "
                                                         "devices in turn, equally many each. Name them so, or "
                                                         "use 1f1b.")
                                      .arg(namedByStage.size())
                                      .arg(lanes));
            }
        }
        return namedByLane;
    }

    /// Fills in `spec.stages` with ranks, which formReplicas() later turns into members.
    void assignStages(ParallelSpec& spec, int stages) {
        const std::vector<int> namedByStage = namedRankByStage(stages);
        spec.orderIsFree = std::ranges::count(namedByStage, unnamed) == stages && request_.tensorDevices.empty();
        spec.lanes = request_.schedule == Schedule::Interleaved ? countInterleavedLanes(namedByStage) : stages;
        const std::vector<Members> lanes = assignLanes(namedRankByLane(namedByStage, static_cast<size_t>(spec.lanes)));
        for (size_t stage = 0; stage < namedByStage.size(); ++stage) {
            spec.stages.push_back(lanes[stage % lanes.size()]);
        }
    }

    /// Returns the ranks of each lane.
    ///
    /// A lane with a named rank gets the listed tensor-parallel group that contains that rank, or else that rank and
    /// the next free ranks. The other lanes get the remaining listed groups in order, and then groups of free ranks.
    std::vector<Members> assignLanes(const std::vector<int>& namedByLane) {
        std::set<int> namedRanks(namedByLane.begin(), namedByLane.end());
        namedRanks.erase(unnamed);
        const int64_t unnamedLanes = std::ranges::count(namedByLane, unnamed);
        const int64_t distinctLanes = std::ssize(namedRanks) + unnamedLanes;
        if (distinctLanes * ranksPerLane_ > rankCount_) {
            throwWrongRankCount(distinctLanes * ranksPerLane_, distinctLanes);
        }
        takenRanks_ = namedRanks;
        takenRanks_.insert(request_.tensorDevices.begin(), request_.tensorDevices.end());

        std::vector<Members> freeGroups;
        appendGroups(request_.tensorDevices, freeGroups);
        std::map<int, Members> groupByNamedRank;
        for (const int rank : namedRanks) {
            groupByNamedRank[rank] = takeGroupAround(rank, freeGroups);
        }
        if (std::ssize(freeGroups) > unnamedLanes) {
            throw PlanFailure(tensorDevicesKey, message("tensor_devices", "No stage runs on these devices. Let each "
                                                                          "stage's device be one of its group."));
        }
        const int64_t missingRanks = (unnamedLanes - std::ssize(freeGroups)) * ranksPerLane_;
        appendGroups(takeFreeRanks(static_cast<size_t>(missingRanks)), freeGroups);

        std::vector<Members> lanes;
        size_t nextFreeGroup = 0;
        for (const int namedRank : namedByLane) {
            if (namedRank == unnamed) {
                lanes.push_back(freeGroups[nextFreeGroup]);
                ++nextFreeGroup;
            } else {
                lanes.push_back(groupByNamedRank[namedRank]);
            }
            std::ranges::sort(lanes.back());
        }
        return lanes;
    }

    /// Cuts `ranks` into tensor-parallel groups, and appends those to `groups`.
    void appendGroups(const std::vector<int>& ranks, std::vector<Members>& groups) const {
        for (auto first = ranks.begin(); first != ranks.end(); first += ranksPerLane_) {
            groups.emplace_back(first, first + ranksPerLane_);
        }
    }

    /// Takes the group that contains `rank` out of `groups`. If there is none, it forms a group from `rank` on.
    Members takeGroupAround(int rank, std::vector<Members>& groups) {
        Members group = {rank};
        const auto listed = std::ranges::find_if(
            groups, [rank](const Members& candidate) { return std::ranges::count(candidate, rank) > 0; });
        if (listed != groups.end()) {
            group = *listed;
            groups.erase(listed);
        }
        fillWithFreeRanks(group, rank, static_cast<size_t>(ranksPerLane_));
        return group;
    }

    /// Takes `count` free ranks, and prefers those that a rule names.
    Members takeFreeRanks(size_t count) {
        Members ranks;
        for (const int rank : ranksInRules_) {
            if (ranks.size() < count) {
                takeIfFree(rank, ranks);
            }
        }
        fillWithFreeRanks(ranks, 0, count);
        std::ranges::sort(ranks);
        return ranks;
    }

    /// Adds free ranks to `ranks` until it has `count`. The search starts at `firstCandidate`, and wraps around.
    void fillWithFreeRanks(Members& ranks, int firstCandidate, size_t count) {
        for (int offset = 0; ranks.size() < count; ++offset) {
            if (offset == rankCount_) {
                throwWrongRankCount(std::ssize(takenRanks_) + 1, 0);
            }
            takeIfFree((firstCandidate + offset) % rankCount_, ranks);
        }
    }

    void takeIfFree(int rank, Members& ranks) {
        if (!takenRanks_.contains(rank)) {
            takenRanks_.insert(rank);
            ranks.push_back(rank);
        }
    }

    /// Reports that the run's ranks are no multiple of `ranksPerReplica`, with the remedy that best fits the cause.
    [[noreturn]] void throwWrongRankCount(int64_t ranksPerReplica, int64_t lanes) const {
        const bool isCausedByNamedDevices = lanes * ranksPerLane_ != ranksPerReplica;
        if (isCausedByNamedDevices) {
            throw PlanFailure({}, message("rank_count", "A replica takes %1 ranks here, but the run has %2. Give it a "
                                                        "multiple of %1, or name other devices.")
                                      .arg(ranksPerReplica)
                                      .arg(rankCount_));
        }
        const bool interleavingWouldFit =
            ranksPerReplica > rankCount_ && rankCount_ > ranksPerLane_ && ranksPerReplica % rankCount_ == 0;
        if (interleavingWouldFit && request_.schedule != Schedule::Interleaved) {
            throw PlanFailure(stagesKey,
                              message("rank_count", "%1 stages take %2 ranks, but the run has %3. Use fewer stages, or "
                                                    "the interleaved schedule, which gives a rank several.")
                                  .arg(lanes)
                                  .arg(ranksPerReplica)
                                  .arg(rankCount_));
        }
        throw PlanFailure(lanes > 1 ? stagesKey : "tensor_parallel_config.tp_size",
                          message("rank_count", "A replica takes %1 ranks (%3 in the pipeline x tp_size %4), but the "
                                                "run has %2. Give it a multiple of %1, or change these numbers.")
                              .arg(ranksPerReplica)
                              .arg(rankCount_)
                              .arg(lanes)
                              .arg(ranksPerLane_));
    }

    /// Makes the first replica of all ranks that a stage or a rule uses, and further replicas of the other ranks. It
    /// then replaces the ranks in the stages and the rules by members.
    void formReplicas(ParallelSpec& spec) const {
        std::set<int> firstReplica = ranksInRules_;
        for (const Members& stage : spec.stages) {
            firstReplica.insert(stage.begin(), stage.end());
        }
        if (rankCount_ % std::ssize(firstReplica) != 0) {
            const std::set<Members> distinctLanes(spec.stages.begin(), spec.stages.end());
            throwWrongRankCount(std::ssize(firstReplica), std::ssize(distinctLanes));
        }
        spec.replicas.emplace_back(firstReplica.begin(), firstReplica.end());
        for (int rank = 0; rank < rankCount_; ++rank) {
            if (firstReplica.contains(rank)) {
                continue;
            }
            if (spec.replicas.back().size() == firstReplica.size()) {
                spec.replicas.emplace_back();
            }
            spec.replicas.back().push_back(rank);
        }
        for (Members& stage : spec.stages) {
            stage = membersOf(stage, spec.replicas.front());
        }
        for (LayerRule& rule : spec.rules) {
            rule.devices = membersOf(rule.devices, spec.replicas.front());
        }
    }

    /// Returns the indices of `ranks` in `replica`, which is sorted.
    static Members membersOf(const std::vector<int>& ranks, const std::vector<int>& replica) {
        Members members;
        members.reserve(ranks.size());
        for (const int rank : ranks) {
            members.push_back(static_cast<int>(std::ranges::lower_bound(replica, rank) - replica.begin()));
        }
        std::ranges::sort(members);
        return members;
    }

    ParallelRequest request_;
    int rankCount_;
    int ranksPerLane_ = 1; ///< The tensor-parallel size.
    std::set<int> ranksInRules_;
    std::set<int> takenRanks_; ///< The ranks that are named for a lane, or have been given to one.
};

} // namespace

ParallelSpec arrangeRanks(ParallelRequest request, int rankCount) {
    return RankArranger(std::move(request), rankCount).arrange();
}

} // namespace paceline

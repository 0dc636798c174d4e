#include "core/training/parallel/parallel_spec.h"

#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace paceline {
namespace {

constexpr int unknownRank = -1;
const std::string stagesKey = "pipeline_config.num_stages";
const std::string stageDevicesKey = "pipeline_config.stage_devices";
const std::string tensorDevicesKey = "tensor_parallel_config.devices";

class Arranger {
public:
    Arranger(ParallelRequest request, int ranks) : request_(std::move(request)), ranks_(ranks) {
        for (const LayerRule& rule : request_.rules) {
            named_.insert(rule.devices.begin(), rule.devices.end());
        }
    }

    ParallelSpec arrange() {
        ParallelSpec spec{{}, {}, false, 1, request_.schedule, request_.splitDim, request_.rules};
        const std::optional<int> stages = stageCount();
        width_ = tensorRanks(stages.value_or(1));
        if (stages || width_ > 1 || request_.rules.empty()) {
            fillStages(spec, stages.value_or(1));
        } else if (request_.schedule == Schedule::Interleaved) {
            throw PlanFailure(stagesKey, message("missing", "The interleaved schedule needs this: give a number."));
        } else {
            std::set<std::vector<int>> places;
            std::ranges::for_each(request_.rules, [&](const LayerRule& rule) { places.insert(rule.devices); });
            places.erase(std::vector<int>());
            spec.lanes = static_cast<int>(places.size());
        }
        formReplicas(spec);
        return spec;
    }

private:
    [[nodiscard]] std::optional<int> stageCount() const {
        const auto listed = static_cast<int>(request_.stageDevices.size());
        if (listed > 0 && request_.stages.value_or(listed) != listed) {
            throw PlanFailure(stageDevicesKey,
                              message("stage_count", "There are %2 stages, but this lists %1. Give a device for each.")
                                  .arg(listed)
                                  .arg(request_.stages.value_or(0)));
        }
        const std::optional<int> given = listed > 0 ? listed : request_.stages;
        int implied = 0;
        for (const LayerRule& rule : request_.rules) {
            implied = std::max(implied, rule.stage.value_or(-1) + 1);
            if (given && implied > *given) {
                throw PlanFailure(rule.key(), message("no_such_stage", "There is no stage %1. Choose from 0 to %2.")
                                                  .arg(implied - 1)
                                                  .arg(*given - 1));
            }
        }
        // Rules that leave the devices open are about all of them.
        const bool open = (request_.placesAll || !request_.rules.empty()) && named_.size() < 2 &&
                          request_.tensorRanks.value_or(1) == 1 && request_.tensorDevices.empty();
        return given ? given : implied > 1 ? implied : open ? std::optional(ranks_) : std::nullopt;
    }

    [[nodiscard]] int tensorRanks(int stages) const {
        const auto listed = static_cast<int>(request_.tensorDevices.size());
        const int width = request_.tensorRanks.value_or(std::max(1, listed % stages == 0 ? listed / stages : listed));
        if (std::set(request_.tensorDevices.begin(), request_.tensorDevices.end()).size() !=
                request_.tensorDevices.size() ||
            listed % width != 0 || listed / width > stages) {
            throw PlanFailure(tensorDevicesKey,
                              message("tensor_devices", "There are %1 devices for a tp_size of %2. Name that many "
                                                        "different ones, for the first stage or for each.")
                                  .arg(listed)
                                  .arg(width));
        }
        return width;
    }

    /// A rank of each stage, as far as the settings name one.
    [[nodiscard]] std::vector<int> namedHeads(int stages) const {
        std::vector<int> heads = request_.stageDevices;
        heads.resize(static_cast<size_t>(stages), unknownRank);
        for (const LayerRule& rule : request_.rules) {
            if (rule.stage && rule.devices.size() == 1 && heads[static_cast<size_t>(*rule.stage)] == unknownRank) {
                heads[static_cast<size_t>(*rule.stage)] = rule.devices.front();
            }
        }
        return heads;
    }

    /// The most ranks that get two stages or more each.
    [[nodiscard]] int interleavedLanes(const std::vector<int>& heads) const {
        const auto stages = static_cast<int>(heads.size());
        if (!request_.stageDevices.empty()) {
            return static_cast<int>(std::set(heads.begin(), heads.end()).size());
        }
        for (int lanes = stages / 2; lanes > 1; --lanes) {
            if (stages % lanes == 0 && ranks_ % (int64_t{lanes} * width_) == 0) {
                return lanes;
            }
        }
        return stages;
    }

    void fillStages(ParallelSpec& spec, int stages) {
        std::vector<int> heads = namedHeads(stages);
        spec.orderIsFree = std::ranges::count(heads, unknownRank) == stages && request_.tensorDevices.empty();
        spec.lanes = request_.schedule == Schedule::Interleaved ? interleavedLanes(heads) : stages;
        const auto lanes = static_cast<size_t>(spec.lanes);
        for (size_t stage = lanes; stage < heads.size(); ++stage) {
            int& first = heads[stage % lanes];
            first = first == unknownRank ? heads[stage] : first;
            if (heads.size() % lanes != 0 || (heads[stage] != unknownRank && heads[stage] != first)) {
                throw PlanFailure(stageDevicesKey,
                                  message("not_in_turn", "Under the interleaved schedule the %1 stages go to the %2 "
                                                         "devices in turn, equally many each. Name them so, or "
                                                         "use 1f1b.")
                                      .arg(stages)
                                      .arg(lanes));
            }
        }
        heads.resize(lanes);
        spec.stages = laneRanks(heads);
        for (size_t stage = lanes; std::cmp_less(stage, stages); ++stage) {
            spec.stages.push_back(spec.stages[stage % lanes]);
        }
    }

    std::vector<Members> laneRanks(const std::vector<int>& heads) {
        std::set<int> distinct(heads.begin(), heads.end());
        distinct.erase(unknownRank);
        const auto open = std::ranges::count(heads, unknownRank);
        if ((std::ssize(distinct) + open) * width_ > ranks_) {
            refuseCount((std::ssize(distinct) + open) * width_, std::ssize(distinct) + open);
        }
        std::vector<Members> listed;
        for (auto next = request_.tensorDevices.begin(); next != request_.tensorDevices.end(); next += width_) {
            listed.emplace_back(next, next + width_);
        }
        taken_ = distinct;
        taken_.insert(request_.tensorDevices.begin(), request_.tensorDevices.end());
        std::map<int, Members> byHead;
        for (const int head : distinct) {
            const auto own =
                std::ranges::find_if(listed, [&](const Members& set) { return std::ranges::count(set, head); });
            byHead[head] = own != listed.end() ? *own : Members{head};
            if (own != listed.end()) {
                listed.erase(own);
            }
            takeFollowing(byHead[head], head, static_cast<size_t>(width_));
        }
        if (std::ssize(listed) > open) {
            throw PlanFailure(tensorDevicesKey, message("tensor_devices", "No stage runs on these devices. Let each "
                                                                          "stage's device be one of its group."));
        }
        const Members spare = takeSpare(static_cast<size_t>((open - std::ssize(listed)) * width_));
        for (auto next = spare.begin(); next != spare.end(); next += width_) {
            listed.emplace_back(next, next + width_);
        }
        std::vector<Members> lanes;
        lanes.reserve(heads.size());
        auto next = listed.begin();
        for (const int head : heads) {
            std::ranges::sort(lanes.emplace_back(head == unknownRank ? *next++ : byHead[head]));
        }
        return lanes;
    }

    void takeFollowing(Members& ranks, int from, size_t count) {
        for (int offset = 0; ranks.size() < count; ++offset) {
            if (offset == ranks_) {
                refuseCount(std::ssize(taken_) + 1, 0);
            }
            if (const int rank = (from + offset) % ranks_; taken_.insert(rank).second) {
                ranks.push_back(rank);
            }
        }
    }

    /// Those that rules name come first.
    Members takeSpare(size_t count) {
        Members spare;
        std::ranges::copy_if(named_, std::back_inserter(spare),
                             [&](int rank) { return spare.size() < count && taken_.insert(rank).second; });
        takeFollowing(spare, 0, count);
        std::ranges::sort(spare);
        return spare;
    }

    [[noreturn]] void refuseCount(int64_t modelGroup, int64_t lanes) const {
        if (lanes * width_ != modelGroup) {
            throw PlanFailure({}, message("rank_count", "A replica takes %1 ranks here, but the run has %2. Give it a "
                                                        "multiple of %1, or name other devices.")
                                      .arg(modelGroup)
                                      .arg(ranks_));
        }
        if (modelGroup > ranks_ && ranks_ > width_ && modelGroup % ranks_ == 0 &&
            request_.schedule != Schedule::Interleaved) {
            throw PlanFailure(stagesKey,
                              message("rank_count", "%1 stages take %2 ranks, but the run has %3. Use fewer stages, or "
                                                    "the interleaved schedule, which gives a rank several.")
                                  .arg(lanes)
                                  .arg(modelGroup)
                                  .arg(ranks_));
        }
        throw PlanFailure(lanes > 1 ? stagesKey : "tensor_parallel_config.tp_size",
                          message("rank_count", "A replica takes %1 ranks (%3 in the pipeline x tp_size %4), but the "
                                                "run has %2. Give it a multiple of %1, or change these numbers.")
                              .arg(modelGroup)
                              .arg(ranks_)
                              .arg(lanes)
                              .arg(width_));
    }

    void formReplicas(ParallelSpec& spec) const {
        std::set<int> modelGroup = named_;
        std::ranges::for_each(spec.stages,
                              [&](const Members& stage) { modelGroup.insert(stage.begin(), stage.end()); });
        if (ranks_ % std::ssize(modelGroup) != 0) {
            refuseCount(std::ssize(modelGroup), std::ssize(std::set(spec.stages.begin(), spec.stages.end())));
        }
        spec.replicas = {{modelGroup.begin(), modelGroup.end()}};
        for (int rank = 0; rank < ranks_; ++rank) {
            if (!modelGroup.contains(rank)) {
                if (spec.replicas.back().size() == modelGroup.size()) {
                    spec.replicas.emplace_back();
                }
                spec.replicas.back().push_back(rank);
            }
        }
        const auto toMembers = [&first = spec.replicas.front()](std::vector<int>& ranks) {
            for (int& rank : ranks) {
                rank = static_cast<int>(std::ranges::lower_bound(first, rank) - first.begin());
            }
            std::ranges::sort(ranks);
        };
        std::ranges::for_each(spec.stages, toMembers);
        std::ranges::for_each(spec.rules, toMembers, &LayerRule::devices);
    }

    ParallelRequest request_;
    int ranks_;
    int width_ = 1;
    std::set<int> named_;
    std::set<int> taken_;
};

} // namespace

std::vector<int64_t> ParallelSpec::microBatchesOf(int64_t piece) const {
    return batchPieces(piece, std::clamp<int64_t>(piece / fewestSamples, 1, microBatches), std::nullopt);
}

ParallelSpec arrangeRanks(ParallelRequest request, int ranks) {
    return Arranger(std::move(request), ranks).arrange();
}

void cutBatch(ParallelSpec& spec, const ParallelRequest& request, int64_t batch, int64_t pieces,
              std::optional<int64_t> largest) {
    const std::string key = "pipeline_config.num_micro_batches";
    const std::vector<int64_t> cut = batchPieces(batch, pieces, largest);
    const int64_t samples = cut.front();
    const int64_t turn = std::cmp_less(spec.lanes, spec.stages.size()) ? spec.lanes : 1;
    const auto parts = [](int64_t total, int64_t part) { return (total + part - 1) / part; };
    spec.pieces = std::ssize(cut);
    spec.largestPiece = largest;
    if (spec.ranksPerReplica() == 1) {
        spec.microBatches = 1;
    } else if (request.microBatches && request.microBatchSize) {
        throw PlanFailure(
            key, message("two_micro_batches",
                         "Give num_micro_batches or micro_batch_size, not both. Remove one, or set it to null."));
    } else if (request.microBatches) {
        spec.microBatches = *request.microBatches;
    } else if (request.microBatchSize) {
        spec.microBatches = parts(parts(samples, *request.microBatchSize), turn) * turn;
        const int64_t most = spec.microBatches * *request.microBatchSize;
        spec.largestPiece = std::min(most, largest.value_or(most));
    } else {
        spec.microBatches =
            spec.lanes > 1 ? std::max(turn, std::min(samples / 2, int64_t{4} * spec.lanes) / turn * turn) : 1;
    }
    if (spec.ranksPerReplica() > 1 &&
        std::max(request.microBatches.value_or(0), request.microBatchSize.value_or(0)) > samples) {
        throw PlanFailure(request.microBatches ? key : "pipeline_config.micro_batch_size",
                          message("micro_batches", "This is %1, but a replica takes %2 samples at a time. Lower it, or "
                                                   "raise the batch size.")
                              .arg(request.microBatches.value_or(request.microBatchSize.value_or(0)))
                              .arg(samples));
    }
    if (spec.microBatches % turn != 0) {
        throw PlanFailure(key, message("micro_batches", "The interleaved schedule on %1 ranks needs a multiple of %1, "
                                                        "not %2.")
                                   .arg(turn)
                                   .arg(spec.microBatches));
    }
    // Batch norm can't take a single sample, so there is none by itself unless the settings ask for that.
    const bool singles = request.microBatches.value_or(0) * 2 > samples || request.microBatchSize.value_or(3) < 3;
    spec.fewestSamples = singles ? 1 : 2;
    spec.microSamples = spec.microBatchesOf(samples).front();
}

} // namespace paceline

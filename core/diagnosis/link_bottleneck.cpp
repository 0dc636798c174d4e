// The rule `link` looks for a run that is slow because of the communication between its ranks: the all-reduce of
// gradients or weights, or the transfers between the parts of a model-parallel replica.
//
// The evidence is the time in which the ranks neither work nor wait for a slower rank. The rule applies if that is at
// least 40% of their time. It then proposes the first way to communicate less that the run doesn't use yet.
//
// On the private network the limit may be a relay's core, and not the link. That relay is then busy for about as long
// as the ranks communicate.

#include "core/diagnosis/remedies.h"
#include "core/diagnosis/rules.h"
#include "core/diagnosis/timeline_place.h"

#include <algorithm>

namespace paceline {
namespace {

constexpr double minCommunicationFraction = 0.4;
/// A relay is the limit if it is busy for at least this share of the time that communication takes.
constexpr double minRelayShare = 0.7;

/// The fraction of the time in which the ranks do nothing but communicate.
double communicationFraction(const RunData& data, const MeasuredInterval& interval) {
    const Settings& settings = data.settings();
    const double idleOfBusiestRank = 1 - std::ranges::max(interval.ranks, {}, &RankTiming::working).working;
    if (data.state().isModelParallel()) {
        // A pipeline has bubbles even on a perfect link. Idle time counts only as far as a rank is sending meanwhile.
        return std::min(idleOfBusiestRank, std::ranges::max(interval.ranks, {}, &RankTiming::sending).sending);
    }
    if (!settings.workloadTraits().usesEngine) {
        // In a script, the probe can't tell the all-reduce itself from the wait for a slower rank.
        return idleOfBusiestRank;
    }
    if (settings.policyTraits().averagesInBackground) {
        // A background all-reduce that outlasts the next round is recorded as waiting.
        const double overhead = sampledQuantile(interval.points(data, "overhead")).value_or(0);
        return overhead > minCommunicationFraction ? idleOfBusiestRank : 0;
    }
    std::vector<double> communicating;
    communicating.reserve(interval.ranks.size());
    for (const RankTiming& rank : interval.ranks) {
        communicating.push_back(1 - rank.working - rank.waiting);
    }
    return quantileOf(std::move(communicating)).value_or(0);
}

/// Local SGD doubles its local steps from round to round until the all-reduce is cheap enough. While it is still doing
/// so, the problem is about to solve itself.
bool areLocalStepsStillGrowing(const RunData& data) {
    constexpr double minGrowth = 1.5;
    const Points localSteps = currentPoints(data, "anchor");
    return !isOver(data.state().stage()) && localSteps.size() > 1 &&
           localSteps.back().value >= minGrowth * localSteps[localSteps.size() - 2].value;
}

/// An epoch's end, an evaluation or a checkpoint cuts a round short. If the usual round is under half full, allowing
/// more local steps gains nothing.
bool areRoundsFull(const RunData& data, const MeasuredInterval& interval, double localSteps) {
    return std::ranges::all_of(interval.ranks, [&](const RankTiming& rank) {
        const Points batches = interval.points(data, "batches", rank.state->rank);
        return sampledQuantile(batches).value_or(localSteps) >= localSteps / 2;
    });
}

/// Whether the divergence guard lets the local steps grow.
bool isGuardClear(const RunState& state) {
    if (state.guardChanges.empty()) {
        return true;
    }
    const GuardChange& latest = state.guardChanges.back();
    return latest.attempt != state.attempt || latest.verdict == Verdict::Clear;
}

Message averageLessOftenRemedy() {
    return message("link", "To average less often, set %1 to %2.");
}

void proposeCheaperLocalSgd(Diagnosis& diagnosis, const RunData& data, const MeasuredInterval& interval,
                            bool isOneHost) {
    constexpr qint64 localStepsGrowth = 4;
    const DdpSettings& ddp = data.settings().ddp;
    const double localSteps = data.latest(data.series("anchor")).value_or(0);
    const bool hasFullRounds = areRoundsFull(data, interval, localSteps);
    const bool canLengthenRounds = hasFullRounds && isGuardClear(data.state());
    if (canLengthenRounds && localSteps >= static_cast<double>(ddp.maxLocalSteps)) {
        proposeSetting(diagnosis, averageLessOftenRemedy(), "ddp.max_anchor",
                       QString::number(localStepsGrowth * ddp.maxLocalSteps));
    } else if (canLengthenRounds && ddp.overheadTarget > minCommunicationFraction / 2) {
        proposeSetting(diagnosis, averageLessOftenRemedy(), "ddp.overhead_target", "0.05");
    } else if (ddp.compression == Compression::None) {
        proposeSetting(diagnosis, message("link", "To send half as much, set %1 to %2."), "ddp.compression", "bf16");
    } else if (hasFullRounds && !data.settings().policyTraits().averagesInBackground) {
        proposePolicy(diagnosis, message("link", "To overlap the all-reduce with training, set %1 to %2."), data,
                      PolicyKind::Async);
    } else if (isOneHost) {
        proposeSetting(diagnosis, message("link", "Use larger batches, or fewer devices in %1."), "cluster.hosts");
    } else {
        proposeSetting(diagnosis, message("link", "Use a faster network, or fewer hosts in %1."), "cluster.hosts");
    }
}

Message cutElsewhereRemedy(bool isOneHost) {
    if (isOneHost) {
        return message("link", "Use %1 to cut the model where its activations are small.");
    }
    return message("link", "Use %1 to cut the model where its activations are small, and keep the ranks that share a "
                           "layer on one host.");
}

void proposeLessCommunication(Diagnosis& diagnosis, const RunData& data, const MeasuredInterval& interval,
                              bool isOneHost) {
    const Settings& settings = data.settings();
    if (!settings.workloadTraits().usesEngine) {
        diagnosis.remedy = message("link", "Let the script accumulate gradients under no_sync(), or train the model as "
                                           "a Python workload, which can average less often.");
    } else if (data.state().isModelParallel()) {
        proposeSetting(diagnosis, cutElsewhereRemedy(isOneHost), "model_parallel.layer_placement");
    } else if (!settings.policyTraits().usesLocalSteps) {
        proposePolicy(diagnosis, averageLessOftenRemedy(), data, PolicyKind::Cadence);
    } else {
        proposeCheaperLocalSgd(diagnosis, data, interval, isOneHost);
    }
}

/// The host whose relay was the busiest, and the fraction of the time for which it was.
struct BusiestRelay {
    QString host = {};
    double fraction = 0;
};

BusiestRelay findBusiestRelay(const RunData& data, const MeasuredInterval& interval) {
    const RunState& state = data.state();
    BusiestRelay busiest;
    for (const RankState& rank : state.ranks) {
        const std::map<int, Series>& byAttempt = data.loadHistory().series("relay_busy", rank.hostIndex);
        const auto series = byAttempt.find(state.attempt);
        if (series == byAttempt.end()) {
            continue;
        }
        const Points samples = pointsBetween(series->second.points(), interval.from, interval.to);
        const double fraction = sampledQuantile(samples).value_or(0);
        if (fraction > busiest.fraction) {
            busiest = {.host = rank.host, .fraction = fraction};
        }
    }
    return busiest;
}

/// Says so if the limit is a relay, or a route through this machine. Both are the private network's doing.
void blamePrivateNetwork(Diagnosis& diagnosis, const RunData& data, const MeasuredInterval& interval, double fraction) {
    const BusiestRelay relay = findBusiestRelay(data, interval);
    const std::vector<HostLink> links = data.state().links();
    const auto isDirect = [](const HostLink& link) { return link.route == LinkRoute::Direct; };
    if (relay.fraction >= minRelayShare * fraction) {
        diagnosis.cause = "relay";
        diagnosis.finding = message("link", "The run is bound by the relay on %1, which encrypts its traffic: "
                                            "communication takes %2 of the ranks' time, and the relay is busy for %3.")
                                .arg(relay.host)
                                .arg(percentText(fraction))
                                .arg(percentText(relay.fraction));
        if (std::ranges::all_of(links, isDirect)) { // A trusted network has no other routes.
            diagnosis.remedy =
                message("link", "%1 Or, if you trust the network between the hosts, set cluster.network to trusted.")
                    .arg(diagnosis.remedy);
        }
    } else if (std::ranges::count(links, LinkRoute::ThroughSsh, &HostLink::route) > 0) {
        diagnosis.finding = message("link", "%1 Some of its traffic takes a detour through this machine's SSH "
                                            "connections, which a firewall that is open between the hosts would save.")
                                .arg(diagnosis.finding);
    }
}

/// In the pattern, %1 is the fraction of the time that communication takes.
Message linkFindingPattern(const RunState& state, bool isOneHost) {
    if (state.isModelParallel()) {
        return message("link", "The run is bound by communication: passing activations and gradients between the "
                               "model's parts keeps every rank idle for at least %1 of the time.");
    }
    if (isOneHost) {
        return message("link", "The run is bound by averaging, which takes %1 of the ranks' time although they are on "
                               "one host.");
    }
    return message("link", "The run is bound by the network: averaging takes %1 of the ranks' time.");
}

} // namespace

std::optional<Diagnosis> findLinkBottleneck(const RunData& data, const MeasuredInterval& interval) {
    if (interval.ranks.size() < 2) {
        return std::nullopt;
    }
    const double fraction = communicationFraction(data, interval);
    if (fraction < minCommunicationFraction || areLocalStepsStillGrowing(data)) {
        return std::nullopt;
    }
    const int firstHost = interval.ranks.front().state->hostIndex;
    const bool isOneHost =
        std::ranges::all_of(interval.ranks, [&](const RankTiming& rank) { return rank.state->hostIndex == firstHost; });

    Diagnosis diagnosis{.kind = "link", .cause = isOneHost ? "one_host" : "network", .attempt = data.state().attempt};
    diagnosis.finding = linkFindingPattern(data.state(), isOneHost).arg(percentText(fraction));
    proposeLessCommunication(diagnosis, data, interval, isOneHost);
    blamePrivateNetwork(diagnosis, data, interval, fraction);
    placeAtTypicalPoint(diagnosis, data, interval.points(data, "samples_per_second"));
    return diagnosis;
}

} // namespace paceline

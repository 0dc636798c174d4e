// Replicas that drift apart.

#include "core/diagnosis/evidence.h"
#include "core/runs/state/script_row.h"
#include "core/runs/summary/summary.h"

namespace paceline {
namespace {

constexpr size_t comparedWeights = 20;

std::optional<Diagnosis> findScriptDrift(const RunData& data, const std::vector<Incident>& incidents) {
    const auto told = std::ranges::find_if(incidents, [&](const Incident& incident) {
        return incident.kind == "replicas_differ" && incident.attempt == data.state().attempt;
    });
    const Points divergence = currentPoints(data, "divergence");
    if (told == incidents.end() || divergence.empty()) {
        return std::nullopt;
    }
    // A script that averages its weights now and then has them meet again.
    const bool met = std::ranges::min(lastOf(divergence, comparedWeights), {}, &Point::value).value == 0 &&
                     pointsBetween(divergence, told->seconds, divergence.back().seconds).size() >= comparedWeights;
    if (met) {
        return std::nullopt;
    }
    Diagnosis found{.kind = "drift", .severe = true, .cause = "not_averaged", .attempt = data.state().attempt};
    placeAt(found, data, told->seconds);
    found.finding =
        message("drift", "The ranks' weights have differed since step %1 and are now %2 apart, so they train "
                         "different models.")
            .arg(countText(found.step))
            .arg(valueText(divergence.back().value));
    // The warning ends with the remedy that suits what the probe saw of the script.
    const std::vector<Message>& nested = told->message.nested;
    found.remedy = nested.empty() ? remedyFor(Wrapping::None) : nested.back();
    return found;
}

} // namespace

std::optional<Diagnosis> findDrift(const RunData& data, const std::vector<Incident>& incidents) {
    const RunState& state = data.state();
    if (state.runsScript()) {
        return findScriptDrift(data, incidents);
    }
    // Under sync the weights are equal. Up to twice the threshold, and while it can halve the anchor, the guard copes.
    constexpr size_t judged = 6;
    const QJsonValue ddp = data.settings().value("ddp");
    const double threshold = ddp["divergence_threshold"].toDouble();
    const Points windows = lastOf(currentPoints(data, "divergence"), judged);
    const double anchor = levelOf(lastOf(currentPoints(data, "anchor"), 3)).value_or(0);
    const bool pinned = ddp["anchor"] == ddp["max_anchor"] && anchor > 1;
    if (!trainsInWindows(data) || windows.size() < judged - 2 || levelOf(windows, 0.25) <= 2 * threshold ||
        (anchor > 1 && !pinned)) {
        return std::nullopt;
    }
    Diagnosis found{.kind = "drift", .cause = pinned ? "anchor_pinned" : "anchor_least", .attempt = state.attempt};
    const double divergence = levelOf(windows).value_or(0);
    std::vector<double> ofRanks;
    ofRanks.reserve(state.ranks.size());
    for (const RankState& rank : state.ranks) {
        const Points own =
            pointsBetween(currentPoints(data, "divergence", rank.rank), windows.front().seconds, state.seconds);
        ofRanks.push_back(levelOf(own).value_or(0));
    }
    // Of two replicas, each is as far from the other.
    const auto furthest = std::ranges::max_element(ofRanks);
    if (ofRanks.size() > 2 && *furthest > 1.5 * quantileOf(ofRanks).value_or(0)) {
        found.rank = static_cast<int>(furthest - ofRanks.begin());
    }
    placeAtUsual(found, data, windows);
    found.finding =
        (found.rank ? message("drift", "The replicas drift %1 apart in a window, rank %4 furthest, against a "
                                       "threshold of %2 and with the anchor at %3.")
                    : message("drift", "The replicas drift %1 apart in a window, against a threshold of %2 "
                                       "and with the anchor at %3."))
            .arg(valueText(divergence))
            .arg(valueText(threshold))
            .arg(countText(anchor))
            .arg(found.rank.value_or(0));
    if (pinned) {
        propose(found, message("drift", "To let the guard shorten the windows, set %1 to %2."), "ddp.anchor", "auto");
    } else {
        proposeLowerRate(found, data, message("drift", "Windows can't get any shorter, so lower %1 to %2."), 0.5);
    }
    return found;
}

} // namespace paceline

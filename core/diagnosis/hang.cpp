// A run that stands still, or has stood still.

#include "core/diagnosis/evidence.h"
#include "core/runs/summary/summary.h"
#include "core/supervisor/stall_remedy.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <cmath>
#include <ranges>

namespace paceline {
namespace {

/// A script has no pulse, so only its silence tells.
constexpr double silentScriptSeconds = 30;

QString argumentOf(const Incident& incident, size_t index) {
    return index < incident.message.args.size() ? QString::fromStdString(incident.message.args[index]) : QString();
}

/// The rounds that were reported on either side of a time.
std::pair<std::optional<Point>, std::optional<Point>> roundsAround(const RunData& data, int attempt, double seconds) {
    const RunData::Attempts& attempts = data.series("samples_per_second");
    const Points rounds = attempts.contains(attempt) ? Points(attempts.at(attempt).points()) : Points();
    const auto next = std::ranges::upper_bound(rounds, seconds, {}, &Point::seconds);
    return {next == rounds.begin() ? std::nullopt : std::optional(*(next - 1)),
            next == rounds.end() ? std::nullopt : std::optional(*next)};
}

/// From the last steps before a time in the hang, to its end.
Diagnosis hangAround(const RunData& data, const QString& cause, int attempt, double seconds) {
    Diagnosis found{.kind = "hang", .severe = true, .cause = cause, .attempt = attempt};
    placeAt(found, data, seconds);
    // A window's steps are spread evenly over its time, so only its start is known to lie before the hang.
    const std::optional<Point> before = roundsAround(data, attempt, seconds).first;
    if (before && data.series("anchor").contains(attempt)) {
        found.step = before->step;
    }
    return found;
}

void proposeForStuck(Diagnosis& found, const RunData& data) {
    propose(found,
            message("hang", "See where in 'paceline logs %3 --rank %4', and raise %1 if it is meant to take so long.")
                .arg(data.directory().label())
                .arg(found.rank.value_or(0)),
            "cluster.hang_after");
}

/// `mayBeCutOff` is false for this machine, and for a host that still answers.
void proposeForSilent(Diagnosis& found, const QString& host, bool mayBeCutOff) {
    propose(found,
            (mayBeCutOff ? message("hang", "Check whether %3 is swapping or cut off, or the process stopped; %1 says "
                                           "how long it is waited for.")
                         : message("hang", "Check whether the process is stopped or %3 is swapping; %1 says how long "
                                           "it is waited for."))
                .arg(host),
            "cluster.dead_after");
}

void proposeForStalled(Diagnosis& found, const RunState& state) {
    found.remedy = stallRemedy(state);
    found.setting = usesPeerToPeer(state) ? "workload.runtime.env" : "";
}

/// A collective can't end without a rank that was given up meanwhile, so that rank is the finding.
bool awaitedALostRank(const Incident& stall, const std::vector<Incident>& incidents) {
    static const QStringList kinds = {"rank_silent", "rank_hung", "host_silent", "partitioned"};
    const double began = stall.seconds - argumentOf(stall, 0).toDouble();
    return stall.kind == "stalled" && !stall.fatal && std::ranges::any_of(incidents, [&](const Incident& loss) {
               return kinds.contains(loss.kind) && loss.attempt == stall.attempt && began < loss.seconds &&
                      loss.seconds <= stall.seconds;
           });
}

std::optional<Diagnosis> findSilentScript(const RunData& data) {
    const RunState& state = data.state();
    const Points rounds = currentPoints(data, "samples_per_second", 0);
    if (!state.runsScript() || state.stage() == Stage::Finished || rounds.empty()) {
        return std::nullopt;
    }
    const bool over = isOver(state.stage());
    const double silence = state.seconds - rounds.back().seconds;
    const double usualRound = (rounds.back().seconds - rounds.front().seconds) / static_cast<double>(rounds.size());
    if (silence < std::max(silentScriptSeconds, 4 * usualRound) || (!over && !secondsWithoutProgress(data))) {
        return std::nullopt;
    }
    // It may be evaluating again.
    const auto [start, end] = data.spanExtent();
    for (const SpanLane::Block& block :
         data.lanes().empty() ? std::vector<SpanLane::Block>()
                              : data.lanes().begin()->second.compute.blocks(start, end, (end - start) / 128)) {
        if (silence < 2 * block.mix[static_cast<size_t>(SpanKind::Evaluation)]) {
            return std::nullopt;
        }
    }
    Diagnosis found = hangAround(data, "no_steps", state.attempt, state.seconds);
    found.severe = false;
    found.finding = (over ? message("hang", "The script took no step in the last %1 before it ended, after step %2.")
                          : message("hang", "The script has taken no step for %1, since step %2."))
                        .arg(durationText(silence))
                        .arg(countText(found.step));
    found.remedy =
        (state.ranks.size() > 1
             ? message("hang", "Unless evaluating or saving takes so long, check that all ranks make the same "
                               "collective calls, and see 'paceline logs %1'.")
             : message("hang", "Unless evaluating or saving takes so long, see what it last did in "
                               "'paceline logs %1'."))
            .arg(data.directory().label());
    return found;
}

std::optional<Diagnosis> findStandingHang(const RunData& data, const std::vector<Incident>& incidents) {
    const RunState& state = data.state();
    const double lateAfter = std::max(2.0, valueAt(data.settings(), "ddp.snapshot_timeout").toDouble());
    for (const RankState& rank : state.ranks) {
        const bool stuck = rank.stuck && rank.loaded && rank.heartbeat.stuckFor;
        const double silence = state.seconds - rank.heartbeat.seconds;
        if (!stuck && (!rank.late || silence <= lateAfter)) {
            continue;
        }
        Diagnosis found = hangAround(data, stuck ? "stuck" : "silent", state.attempt, state.seconds);
        found.rank = rank.rank;
        found.finding =
            (stuck ? message("hang", "Rank %1 on %2 has made no progress for %3, in its %4 phase after step %5.")
                   : message("hang", "Rank %1 on %2 has given no sign of life for %3, and the others wait "
                                     "for it after step %5."))
                .arg(rank.rank)
                .arg(rank.host)
                .arg(durationText(stuck ? rank.heartbeat.stuckFor : silence))
                .arg(spanKindName(rank.heartbeat.phase))
                .arg(countText(found.step));
        const bool isRemote = state.hosts[static_cast<size_t>(rank.hostIndex)].facts["remote"].toBool();
        stuck ? proposeForStuck(found, data) : proposeForSilent(found, rank.host, isRemote);
        return found;
    }
    const auto stall = std::ranges::find_if(incidents, [&](const Incident& incident) {
        return incident.kind == "stalled" && !incident.passed && incident.attempt == state.attempt &&
               !awaitedALostRank(incident, incidents);
    });
    if (stall == incidents.end()) {
        return std::nullopt;
    }
    Diagnosis found = hangAround(data, "collective", state.attempt, state.seconds);
    found.finding = message("hang", "All ranks have been in one collective for %1, after step %2.")
                        .arg(durationText(state.seconds - stall->seconds + argumentOf(*stall, 0).toDouble()))
                        .arg(countText(found.step));
    proposeForStalled(found, state);
    return found;
}

std::optional<Diagnosis> hangToldBy(const RunData& data, const Incident& incident,
                                    const std::vector<Incident>& incidents) {
    const bool givenUp = incident.kind == "rank_hung" || incident.kind == "rank_silent";
    const auto [before, after] = roundsAround(data, incident.attempt, incident.seconds);
    // A first step may well take long, as under torch.compile; and so may a joining rank's loading.
    const bool loading = incident.kind == "stuck" && incident.message.text.find("loading") != std::string::npos;
    if (!givenUp && !incident.fatal && (!before || loading)) {
        return std::nullopt;
    }
    const QString cause = incident.kind == "stalled"       ? "collective"
                          : incident.kind == "rank_silent" ? "silent"
                                                           : "stuck";
    Diagnosis found = hangAround(data, cause, incident.attempt, incident.seconds);
    found.rank = incident.rank;
    found.past = incident.attempt != data.state().attempt || (!incident.fatal && (after || incident.passed || givenUp));
    found.severe = !found.past;
    // The first report has the seconds so far, and the phase. That of a rank's loss wraps them in other words.
    const Incident* report = givenUp ? nullptr : &incident;
    for (const Incident& earlier : incidents) {
        if (incident.kind == "rank_hung" && earlier.kind == "stuck" && earlier.rank == incident.rank &&
            earlier.attempt == incident.attempt && earlier.seconds <= incident.seconds) {
            report = &earlier;
        }
    }
    const double began = report != nullptr ? report->seconds - argumentOf(*report, 0).toDouble()
                         : before          ? before->seconds
                                           : found.from;
    found.from = std::min(found.from, std::max(0.0, began));
    found.finding =
        (cause == "collective" ? message("hang", "All ranks stood in one collective for %3 or more, after step %5.")
         : cause == "silent"   ? message("hang", "Rank %1 on %2 gave no sign of life after step %5, and was given up "
                                                   "when the run had stood still for %3.")
         : report == nullptr
             ? message("hang",
                       "Rank %1 on %2 hung after step %5, and was given up when the run had stood still for %3.")
         : givenUp ? message("hang", "Rank %1 on %2 hung for %3 in its %4 phase after step %5, and was given up.")
                   : message("hang", "Rank %1 on %2 made no progress for %3 or more, in its %4 phase after step %5."))
            .arg(incident.rank.value_or(0))
            .arg(incident.host)
            .arg(durationText(incident.seconds - began))
            .arg(report == nullptr                   ? QString()
                 : report->message.nested.size() > 1 ? wording(report->message.nested[1])
                                                     : argumentOf(*report, 1))
            .arg(countText(found.step));
    if (cause == "collective") {
        proposeForStalled(found, data.state());
    } else {
        cause == "silent" ? proposeForSilent(found, incident.host, false) : proposeForStuck(found, data);
    }
    return found;
}

} // namespace

std::optional<Diagnosis> findHang(const RunData& data, const std::vector<Incident>& incidents) {
    std::optional<Diagnosis> found = isOver(data.state().stage()) ? std::nullopt : findStandingHang(data, incidents);
    static const QStringList kinds = {"stuck", "rank_hung", "rank_silent", "stalled"};
    for (const Incident& incident : std::views::reverse(incidents)) {
        if (!found && kinds.contains(incident.kind) && !awaitedALostRank(incident, incidents)) {
            found = hangToldBy(data, incident, incidents);
        }
    }
    return found ? found : findSilentScript(data);
}

} // namespace paceline

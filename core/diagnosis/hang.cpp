// The rule `hang` looks for a run that makes no progress, or that once made none. A hang that still lasts is reported
// first, and otherwise the newest hang of any attempt.
//
// The evidence is the ranks' heartbeats, and the incidents that the supervisor has journalled from them. A script sends
// no heartbeats, so for a script the evidence is the time since its last step.
//
// The rule reads some values from the arguments of the incidents' messages, which core/supervisor/stall_monitor.cpp
// writes. A `stuck` and a `stalled` incident have the seconds so far as %1, and a `stuck` one has the phase as %2.
// If the rank had not loaded its workload yet, the text of the `stuck` incident has the word "loading".

#include "core/diagnosis/remedies.h"
#include "core/diagnosis/rules.h"
#include "core/diagnosis/timeline_place.h"
#include "core/runs/state/state_texts.h"
#include "core/runs/summary/summary.h"
#include "core/supervisor/stall_remedy.h"
#include "core/support/wording.h"

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

enum class HangCause : uint8_t {
    Stuck,      ///< A rank sends heartbeats, but its training thread doesn't move on.
    Silent,     ///< A rank that the others wait for sends no heartbeats.
    Collective, ///< All ranks are in a collective that doesn't end.
    NoSteps,    ///< A script takes no optimiser steps.
};
constexpr auto spellings(HangCause /*tag*/) {
    return std::array{"stuck", "silent", "collective", "no_steps"};
}

QString incidentArgument(const Incident& incident, size_t index) {
    return index < incident.message.args.size() ? QString::fromStdString(incident.message.args[index]) : QString();
}

/// How long the hang had lasted when a `stuck` or a `stalled` incident reported it.
double secondsHungWhenReported(const Incident& report) {
    return incidentArgument(report, 0).toDouble();
}

/// What the rank was doing, according to a `stuck` incident. It is translated if it was stored as a message.
QString phaseWhenReported(const Incident& report) {
    const std::vector<Message>& nested = report.message.nested;
    return nested.size() > 1 ? wording(nested[1]) : incidentArgument(report, 1);
}

/// The run's reports of its speed on either side of a time.
struct AdjacentReports {
    std::optional<Point> before = {};
    std::optional<Point> after = {};
};

AdjacentReports reportsAround(const RunData& data, int attempt, double seconds) {
    const Points reports = pointsInAttempt(data, "samples_per_second", attempt);
    const auto next = std::ranges::upper_bound(reports, seconds, {}, &Point::seconds);
    AdjacentReports adjacent;
    if (next != reports.begin()) {
        adjacent.before = *(next - 1);
    }
    if (next != reports.end()) {
        adjacent.after = *next;
    }
    return adjacent;
}

/// Starts a diagnosis whose place reaches from the last steps before the hang to its end. `seconds` is any time in it.
Diagnosis makeHangDiagnosis(const RunData& data, HangCause cause, int attempt, double seconds) {
    Diagnosis diagnosis{.kind = "hang", .cause = spellingOf(cause), .severe = true, .attempt = attempt};
    placeAt(diagnosis, data, seconds);
    // The steps of a Local SGD round are recorded as if they were spread evenly over its time. So only the round's
    // start is known to lie before the hang.
    const bool usedLocalSgd = data.series("anchor").contains(attempt);
    const std::optional<Point> lastReport = reportsAround(data, attempt, seconds).before;
    if (usedLocalSgd && lastReport) {
        diagnosis.step = lastReport->step;
    }
    return diagnosis;
}

void proposeForStuckRank(Diagnosis& diagnosis, const RunData& data) {
    Message remedy = message("hang", "Run 'paceline logs %3 --rank %4' to see where the rank got stuck. If that work "
                                     "is meant to take so long, raise %1.")
                         .arg(data.directory().folderName())
                         .arg(diagnosis.rank.value_or(0));
    proposeSetting(diagnosis, std::move(remedy), "cluster.hang_after");
}

/// `mayBeCutOff` is false for this machine, and for a host that is known to answer.
void proposeForSilentRank(Diagnosis& diagnosis, const QString& host, bool mayBeCutOff) {
    Message remedy = mayBeCutOff ? message("hang", "Check whether %3 is swapping or cut off, or whether the rank's "
                                                   "process is suspended. The timeout is set by %1.")
                                 : message("hang", "Check whether the rank's process is suspended, or whether %3 is "
                                                   "swapping. The timeout is set by %1.");
    proposeSetting(diagnosis, std::move(remedy).arg(host), "cluster.dead_after");
}

void proposeForStalledCollective(Diagnosis& diagnosis, const RunState& state) {
    diagnosis.remedy = stallRemedy(state);
    if (usesPeerToPeer(state)) {
        diagnosis.setting = "workload.runtime.env";
    }
}

/// A collective can't end without a rank that was declared lost meanwhile. Such a stall is only a symptom of that loss.
bool isStallBehindLostRank(const Incident& incident, const std::vector<Incident>& incidents) {
    static const QStringList lossKinds = {"rank_silent", "rank_hung", "host_silent", "partitioned"};
    if (incident.kind != "stalled" || incident.fatal) {
        return false;
    }
    const double beganAt = incident.seconds - secondsHungWhenReported(incident);
    return std::ranges::any_of(incidents, [&](const Incident& loss) {
        const bool wasDuringStall = beganAt < loss.seconds && loss.seconds <= incident.seconds;
        return lossKinds.contains(loss.kind) && loss.attempt == incident.attempt && wasDuringStall;
    });
}

/// Finds the first rank that is stuck or silent right now.
std::optional<Diagnosis> findHangingRank(const RunData& data) {
    constexpr double minSilentSeconds = 2;
    const RunState& state = data.state();
    const double silentAfterSeconds = std::max(minSilentSeconds, data.settings().ddp.snapshotTimeout);
    for (const RankState& rank : state.ranks) {
        const double silentSeconds = state.seconds - rank.heartbeat.seconds;
        const bool isStuck = rank.stuck && rank.loaded && rank.heartbeat.stuckFor;
        const bool isSilent = rank.late && silentSeconds > silentAfterSeconds;
        if (!isStuck && !isSilent) {
            continue;
        }
        const HangCause cause = isStuck ? HangCause::Stuck : HangCause::Silent;
        Diagnosis diagnosis = makeHangDiagnosis(data, cause, state.attempt, state.seconds);
        diagnosis.rank = rank.rank;
        Message pattern =
            isStuck ? message("hang", "Rank %1 on %2 has made no progress for %3, in its %4 phase after step %5.")
                    : message("hang", "Rank %1 on %2 has sent no heartbeat for %3. The other ranks have been waiting "
                                      "for it since step %5.");
        diagnosis.finding = std::move(pattern)
                                .arg(rank.rank)
                                .arg(rank.host)
                                .arg(durationText(isStuck ? rank.heartbeat.stuckFor : silentSeconds))
                                .arg(spanKindName(rank.heartbeat.spanKind))
                                .arg(countText(diagnosis.step));
        if (isStuck) {
            proposeForStuckRank(diagnosis, data);
        } else {
            proposeForSilentRank(diagnosis, rank.host, state.hosts[static_cast<size_t>(rank.hostIndex)].remote);
        }
        return diagnosis;
    }
    return std::nullopt;
}

/// Finds a collective in which all ranks are waiting right now.
std::optional<Diagnosis> findStalledCollective(const RunData& data, const std::vector<Incident>& incidents) {
    const RunState& state = data.state();
    const auto stall = std::ranges::find_if(incidents, [&](const Incident& incident) {
        return incident.kind == "stalled" && !incident.resolved && incident.attempt == state.attempt &&
               !isStallBehindLostRank(incident, incidents);
    });
    if (stall == incidents.end()) {
        return std::nullopt;
    }
    Diagnosis diagnosis = makeHangDiagnosis(data, HangCause::Collective, state.attempt, state.seconds);
    diagnosis.finding = message("hang", "All ranks have been in one collective for %1, after step %2.")
                            .arg(durationText(state.seconds - stall->seconds + secondsHungWhenReported(*stall)))
                            .arg(countText(diagnosis.step));
    proposeForStalledCollective(diagnosis, state);
    return diagnosis;
}

/// The result is empty for an incident that isn't about a hang.
std::optional<HangCause> hangCauseOf(const Incident& incident) {
    if (incident.kind == "stuck" || incident.kind == "rank_hung") {
        return HangCause::Stuck;
    }
    if (incident.kind == "rank_silent") {
        return HangCause::Silent;
    }
    if (incident.kind == "stalled") {
        return HangCause::Collective;
    }
    return std::nullopt;
}

/// Whether the incident says that the supervisor has declared a hung rank lost.
bool isAboutLostRank(const Incident& incident) {
    return incident.kind == "rank_hung" || incident.kind == "rank_silent";
}

/// Finds the `stuck` or `stalled` incident whose arguments describe the hang. The incident about a rank that was
/// declared lost has other arguments, so an earlier report on that rank is used. The result is null if there is none.
const Incident* findHangReport(const Incident& incident, const std::vector<Incident>& incidents) {
    if (!isAboutLostRank(incident)) {
        return &incident;
    }
    if (incident.kind == "rank_silent") {
        return nullptr;
    }
    for (const Incident& earlier : std::views::reverse(incidents)) {
        const bool isAboutSameRank = earlier.rank == incident.rank && earlier.attempt == incident.attempt;
        if (earlier.kind == "stuck" && isAboutSameRank && earlier.seconds <= incident.seconds) {
            return &earlier;
        }
    }
    return nullptr;
}

/// In the pattern, %1 is the rank, %2 its host, %3 the hang's duration, %4 the phase, and %5 the last step before it.
Message pastHangFindingPattern(HangCause cause, bool wasDeclaredLost, bool isPhaseKnown) {
    if (cause == HangCause::Collective) {
        return message("hang", "All ranks were stuck in one collective for %3 or more, after step %5.");
    }
    if (cause == HangCause::Silent) {
        return message("hang",
                       "Rank %1 on %2 sent no heartbeat after step %5. It was declared lost when the run had made "
                       "no progress for %3.");
    }
    if (!isPhaseKnown) {
        return message("hang",
                       "Rank %1 on %2 hung after step %5. It was declared lost when the run had made no progress "
                       "for %3.");
    }
    if (wasDeclaredLost) {
        return message("hang", "Rank %1 on %2 hung for %3 in its %4 phase after step %5, and was declared lost.");
    }
    return message("hang", "Rank %1 on %2 made no progress for %3 or more, in its %4 phase after step %5.");
}

/// The result is empty if the incident reports no hang, or only a harmless wait.
std::optional<Diagnosis> hangFromIncident(const RunData& data, const Incident& incident,
                                          const std::vector<Incident>& incidents) {
    const std::optional<HangCause> cause = hangCauseOf(incident);
    if (!cause || isStallBehindLostRank(incident, incidents)) {
        return std::nullopt;
    }
    const bool wasDeclaredLost = isAboutLostRank(incident);
    const AdjacentReports speedReports = reportsAround(data, incident.attempt, incident.seconds);
    // A first step may well take long, as under torch.compile. So may loading the workload on a rank that joins.
    const bool wasLoading = incident.kind == "stuck" && incident.message.text.find("loading") != std::string::npos;
    const bool wasStartingUp = !speedReports.before || wasLoading;
    if (wasStartingUp && !wasDeclaredLost && !incident.fatal) {
        return std::nullopt;
    }
    Diagnosis diagnosis = makeHangDiagnosis(data, *cause, incident.attempt, incident.seconds);
    diagnosis.rank = incident.rank;
    const bool runWentOn = !incident.fatal && (speedReports.after || incident.resolved || wasDeclaredLost);
    diagnosis.past = incident.attempt != data.state().attempt || runWentOn;
    diagnosis.severe = !diagnosis.past;

    const Incident* report = findHangReport(incident, incidents);
    double beganAt = diagnosis.from;
    if (report != nullptr) {
        beganAt = report->seconds - secondsHungWhenReported(*report);
    } else if (speedReports.before) {
        beganAt = speedReports.before->seconds;
    }
    diagnosis.from = std::min(diagnosis.from, std::max(0.0, beganAt));
    diagnosis.finding = pastHangFindingPattern(*cause, wasDeclaredLost, report != nullptr)
                            .arg(incident.rank.value_or(0))
                            .arg(incident.host)
                            .arg(durationText(incident.seconds - beganAt))
                            .arg(report != nullptr ? phaseWhenReported(*report) : QString())
                            .arg(countText(diagnosis.step));
    if (cause == HangCause::Collective) {
        proposeForStalledCollective(diagnosis, data.state());
    } else if (cause == HangCause::Silent) {
        proposeForSilentRank(diagnosis, incident.host, /*mayBeCutOff=*/false);
    } else {
        proposeForStuckRank(diagnosis, data);
    }
    return diagnosis;
}

/// Whether a script that has taken no step for `silentSeconds` has earlier evaluated for over half that long.
bool mayBeEvaluatingAgain(const RunData& data, double silentSeconds) {
    // The timeline is folded into about this many blocks, so that the cost doesn't grow with the run's length.
    constexpr double blockCount = 128;
    if (data.lanes().empty()) {
        return false;
    }
    const auto [start, end] = data.spanExtent();
    const SpanLane& lane = data.lanes().begin()->second.compute;
    return std::ranges::any_of(lane.blocks(start, end, (end - start) / blockCount), [&](const SpanLane::Block& block) {
        return silentSeconds < 2 * block.secondsByKind[static_cast<size_t>(SpanKind::Evaluation)];
    });
}

std::optional<Diagnosis> findScriptWithoutSteps(const RunData& data) {
    constexpr double minSilentSeconds = 30;
    constexpr double minMissedReports = 4;
    const RunState& state = data.state();
    const Points reports = currentPoints(data, "samples_per_second", 0);
    if (data.settings().workloadTraits().usesEngine || state.stage() == RunStage::Finished || reports.empty()) {
        return std::nullopt;
    }
    const bool hasEnded = isOver(state.stage());
    const double silentSeconds = state.seconds - reports.back().seconds;
    const double usualGap = (reports.back().seconds - reports.front().seconds) / static_cast<double>(reports.size());
    const bool isOverdue = silentSeconds >= std::max(minSilentSeconds, minMissedReports * usualGap) &&
                           (hasEnded || secondsWithoutProgress(data));
    if (!isOverdue || mayBeEvaluatingAgain(data, silentSeconds)) {
        return std::nullopt;
    }
    Diagnosis diagnosis = makeHangDiagnosis(data, HangCause::NoSteps, state.attempt, state.seconds);
    // The script may be busy with something that the probe doesn't see.
    diagnosis.severe = false;
    Message finding = hasEnded
                          ? message("hang", "The script took no step in the last %1 before it ended, after step %2.")
                          : message("hang", "The script has taken no step for %1, since step %2.");
    diagnosis.finding = std::move(finding).arg(durationText(silentSeconds)).arg(countText(diagnosis.step));
    Message remedy = state.ranks.size() > 1
                         ? message("hang", "If evaluating or saving doesn't explain this, check that all ranks make "
                                           "the same collective calls, and see 'paceline logs %1'.")
                         : message("hang", "If evaluating or saving doesn't explain this, run 'paceline logs %1' to "
                                           "see what the script did last.");
    diagnosis.remedy = std::move(remedy).arg(data.directory().folderName());
    return diagnosis;
}

} // namespace

std::optional<Diagnosis> findHang(const RunData& data, const std::vector<Incident>& incidents) {
    if (!isOver(data.state().stage())) {
        if (std::optional<Diagnosis> diagnosis = findHangingRank(data)) {
            return diagnosis;
        }
        if (std::optional<Diagnosis> diagnosis = findStalledCollective(data, incidents)) {
            return diagnosis;
        }
    }
    for (const Incident& incident : std::views::reverse(incidents)) {
        if (std::optional<Diagnosis> diagnosis = hangFromIncident(data, incident, incidents)) {
            return diagnosis;
        }
    }
    return findScriptWithoutSteps(data);
}

} // namespace paceline

// `paceline status` prints a snapshot of one run. It only reads the run's directory, so the run may be live or over.

#include "app/cli/commands/commands.h"
#include "app/cli/common/login_prompt.h"
#include "app/cli/common/run_printing.h"
#include "core/export/status_json.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/state/state_texts.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

namespace paceline {
namespace {

/// Prints the run's stage, and what is being done on each host to get it ready.
void printStageAndActivities(const RunData& data) {
    const RunState& state = data.state();
    printLine(QString("%1: %2 (%3)").arg(data.directory().folderName(), stateText(state.stage()), setUpText(data)));
    if (isOver(state.stage())) {
        return;
    }
    for (const auto& [host, activity] : state.activities.asKeyValueRange()) {
        printLine(host.isEmpty() ? wording(activity) : host + ": " + wording(activity));
    }
}

void printTrainingFigures(const RunData& data, const Summary& summary) {
    if (data.state().totalSteps > 0 || data.state().step > 0) {
        printLine(progressText(data));
    }
    const std::vector<LogEntry>& log = data.state().eventLog;
    const auto earlyEnd = std::ranges::find(log.rbegin(), log.rend(), "finished_early",
                                            [](const LogEntry& entry) { return entry.message.code; });
    if (data.state().endsEarly && earlyEnd != log.rend()) {
        printLine(wording(earlyEnd->message));
    }
    if (summary.validationLoss && !summary.validationAccuracy) {
        printLine(Cli::tr("validation loss %1").arg(valueText(summary.validationLoss)));
    } else if (summary.validationLoss) {
        printLine(Cli::tr("validation loss %1, accuracy %2")
                      .arg(valueText(summary.validationLoss), percentText(summary.validationAccuracy, 2)));
    }
    if (summary.localSteps && summary.verdict) {
        printLine(Cli::tr("local steps %1, overhead %2, divergence %3. %4")
                      .arg(countText(summary.localSteps), percentText(summary.overhead, 1),
                           valueText(summary.divergence), verdictText(*summary.verdict)));
    }
}

void printRankTable(const RunData& data, const Summary& summary) {
    constexpr qsizetype tokensColumn = 5;
    const RunState& state = data.state();
    if (summary.ranks.empty()) {
        return;
    }
    QList<QStringList> rows = {{Cli::tr("RANK"), Cli::tr("HOST"), Cli::tr("DEVICE"), Cli::tr("PID"),
                                Cli::tr("SAMPLES/S"), Cli::tr("TOKENS/S"), Cli::tr("SHARE"), Cli::tr("WAITING"),
                                Cli::tr("STATE")}};
    for (const RankSummary& statistics : summary.ranks) {
        const RankState& rank = *statistics.state;
        const QString pid = rank.pid ? QString::number(*rank.pid) : countText({});
        rows.append({QString::number(rank.rank), rank.host, rank.device, pid,
                     throughputText(statistics.samplesPerSecond), countText(statistics.tokensPerSecond),
                     percentText(statistics.share), percentText(statistics.waiting),
                     stateText(state.rankStateName(rank))});
    }
    if (!countsTokens(data)) {
        for (QStringList& row : rows) {
            row.removeAt(tokensColumn);
        }
    }
    printTable(rows);
}

/// Prints a row for each two hosts, with the speed in each direction as it was measured at the launch.
void printRoutes(const RunState& state) {
    if (!state.network || state.network->routes.empty()) {
        return;
    }
    const std::vector<HostLink> links = state.links();
    QList<QStringList> rows = {{Cli::tr("FROM"), Cli::tr("TO"), Cli::tr("ROUTE"), Cli::tr("SPEED"), Cli::tr("BACK")}};
    for (size_t index = 0; index + 1 < links.size(); index += 2) {
        const HostLink& link = links[index];
        rows.append({link.from, link.to, wording(routeText(link)), bandwidthText(link.bytesPerSecond),
                     bandwidthText(links[index + 1].bytesPerSecond)});
    }
    printTable(rows);
    const std::optional<Message> notice = stayAwakeNotice(links);
    if (notice && !isOver(state.stage())) {
        printLine(wording(*notice));
    }
}

/// It prints nothing unless the run is model-parallel.
void printPipeline(const RunState& state, const Summary& summary) {
    const PlannedEvent plan = state.plan.value_or(PlannedEvent());
    for (size_t stage = 0; stage < plan.stages.size(); ++stage) {
        printLine(wording(pipelineStageText(static_cast<int>(stage), plan.stages[stage])));
    }
    if (summary.idleShare) {
        printLine(Cli::tr("The ranks are idle for %1 of the time; %2 was predicted.")
                      .arg(percentText(summary.idleShare), percentText(plan.predictedIdleShare)));
    }
}

void printIncident(const Incident& incident, int lastAttempt) {
    const QString text = wording(locatedMessage(incident)).trimmed();
    if (incident.attempt != lastAttempt) {
        printLine(Cli::tr("In attempt %1: %2").arg(incident.attempt).arg(text));
    } else if (incident.resolved) {
        printLine(Cli::tr("Over by now: %1").arg(text));
    } else {
        printLine(text);
    }
    // The log of a rank that hangs has the stack trace that shows where.
    const bool isStillStuck = incident.kind == "stuck" && !incident.resolved;
    const bool isHang = incident.kind == "rank_hung" || isStillStuck;
    if (isHang && !incident.log.isEmpty()) {
        printLine(indented(incident.log));
    }
}

void printStatus(const RunData& data) {
    const RunState& state = data.state();
    const Summary summary(data);
    printStageAndActivities(data);
    if (!state.modelRevision.isEmpty()) {
        printLine(Cli::tr("It fine-tunes %1 at the commit %2.")
                      .arg(state.settings().workload.fineTune.model, state.modelRevision));
    }
    printTrainingFigures(data, summary);
    printRankTable(data, summary);
    printRoutes(state);
    printPipeline(state, summary);
    for (const Incident& incident : state.incidents()) {
        printIncident(incident, state.attempt);
    }
    printDiagnosis(data);
    printKeptWeights(data);
    printOutputs(data);
    if (state.question && !state.isAbandoned()) {
        printLine(waitingForAnswerText(data.directory(), *state.question));
    }
}

} // namespace

Action statusCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows a run's state, progress, ranks, incidents and diagnosis."));
    const auto runName = arguments.runName();
    const auto json = arguments.jsonFlag();
    return [=] {
        const RunData data = RunData::load(findRun(*runName));
        if (*json) {
            printJson(QJsonDocument(statusJson(data)));
        } else {
            printStatus(data);
        }
        return exitDone;
    };
}

} // namespace paceline

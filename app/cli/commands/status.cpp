#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "app/cli/common/prompt.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

namespace paceline {

namespace {

void printStatus(const RunData& data) {
    const RunState& state = data.state();
    const Summary summary(data);
    printLine(
        QString("%1: %2 (%3)").arg(data.directory().label(), stateText(stageName(state.stage())), setUpText(data)));
    for (auto activity = state.activities.begin(); activity != state.activities.end() && !isOver(state.stage());
         ++activity) {
        printLine(activity.key() + ": " + wording(activity.value()));
    }
    if (state.totalSteps > 0 || state.step > 0) {
        printLine(progressText(data));
    }
    if (summary.validationLoss) {
        printLine(Cli::tr("validation loss %1, accuracy %2")
                      .arg(valueText(summary.validationLoss), percentText(summary.validationAccuracy, 2)));
    }
    if (summary.anchor) {
        printLine(Cli::tr("anchor %1, overhead %2, divergence %3. %4")
                      .arg(countText(summary.anchor), percentText(summary.overhead, 1), valueText(summary.divergence),
                           verdictText(summary.verdict)));
    }
    QList<QStringList> rows = {{Cli::tr("RANK"), Cli::tr("HOST"), Cli::tr("DEVICE"), Cli::tr("PID"),
                                Cli::tr("SAMPLES/S"), Cli::tr("SHARE"), Cli::tr("WAITING"), Cli::tr("STATE")}};
    for (const RankSummary& rank : summary.ranks) {
        const RankState& own = *rank.state;
        rows.append({QString::number(own.rank), own.host, own.device,
                     own.pid ? QString::number(*own.pid) : countText({}), countText(rank.samplesPerSecond),
                     percentText(rank.share), percentText(rank.waiting), stateText(state.stateOf(own))});
    }
    if (!summary.ranks.empty()) {
        printTable(rows);
    }
    int number = 0;
    for (const QJsonValue stage : state.plan["stages"].toArray()) {
        printLine(wording(stageText(number++, stage.toObject())));
    }
    if (summary.idleShare) {
        printLine(Cli::tr("The ranks are idle for %1 of the time; %2 was predicted.")
                      .arg(percentText(summary.idleShare), percentText(state.plan["predicted_idle_share"].toDouble())));
    }
    for (const Incident& incident : state.incidents()) {
        const QString text = wording(incident.located()).trimmed();
        printLine(incident.attempt != state.attempt ? Cli::tr("In attempt %1: %2").arg(incident.attempt).arg(text)
                  : incident.passed                 ? Cli::tr("Over by now: %1").arg(text)
                                                    : text);
        if (!incident.log.isEmpty() &&
            ((incident.kind == "stuck" && !incident.passed) || incident.kind == "rank_hung")) {
            printLine(indented(incident.log));
        }
    }
    printDiagnosis(data);
    printKeptWeights(data);
    printOutputs(data);
    if (!state.question.isEmpty() && !state.isAbandoned()) {
        printLine(waitingText(data.directory(), state));
    }
}

} // namespace

Action statusCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows where a run stands."));
    const auto given = arguments.run();
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    return [=] {
        const RunData data = RunData::load(findRun(*given));
        if (*json) {
            printJson(QJsonDocument(statusJson(data)));
        } else {
            printStatus(data);
        }
        return exitDone;
    };
}

} // namespace paceline

#include "app/cli/commands.h"
#include "core/analysis/run_list.h"
#include "core/analysis/summary.h"

#include <QJsonArray>

namespace paceline {

Action listCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Lists your runs, newest first."));
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    const auto workload = arguments.optional("--workload", Cli::tr("Only the runs with this workload_id"));
    return [=] {
        QList<QStringList> rows = {
            {Cli::tr("RUN"), Cli::tr("STATE"), Cli::tr("STEP"), Cli::tr("STARTED"), Cli::tr("DIRECTORY")}};
        QJsonArray entries;
        for (const auto& [run, stage, step, totalSteps, workloadId] : RunLister().list()) {
            if (!workload->isEmpty() && workloadId != *workload) {
                continue;
            }
            rows.append({run.label(), stateText(stageName(stage)), stepsText(step, totalSteps),
                         run.created().toLocalTime().toString("yyyy-MM-dd HH:mm"), run.path()});
            entries.append(QJsonObject{{"run", run.label()},
                                       {"name", run.name()},
                                       {"workload_id", workloadId.isEmpty() ? QJsonValue() : workloadId},
                                       {"directory", run.path()},
                                       {"state", stageName(stage)},
                                       {"step", step},
                                       {"total_steps", totalSteps},
                                       {"created", run.created().toString(Qt::ISODate)}});
        }
        if (*json) {
            printJson(QJsonDocument(entries));
        } else if (entries.isEmpty()) {
            printLine(Cli::tr("There are no runs yet. Start one with 'paceline run FILE'."));
        } else {
            printTable(rows);
        }
        return exitDone;
    };
}

} // namespace paceline

#include "app/cli/common/commands.h"
#include "core/runs/summary/run_list.h"
#include "core/runs/summary/summary.h"

#include <QJsonArray>

namespace paceline {
namespace {

/// In the order of RunOrder.
const QStringList listOrders = {"name", "state", "started", "steps", "policy", "loss", "speed", "tags"};

/// Each comes best or newest first.
void sortListed(std::vector<ListedRun>& runs, const QString& word) {
    if (!listOrders.contains(word)) {
        throw Failure(
            message("bad_order", "Cannot sort by '%1'. Give one of: %2.").arg(word).arg(listOrders.join(", ")));
    }
    sortRuns(runs, static_cast<RunOrder>(listOrders.indexOf(word)),
             word == "started" || word == "steps" || word == "speed");
}

void printListed(const std::vector<ListedRun>& runs) {
    QList<QStringList> rows = {{Cli::tr("RUN"), Cli::tr("STATE"), Cli::tr("STEP"), Cli::tr("STARTED"),
                                Cli::tr("DIRECTORY"), Cli::tr("POLICY"), Cli::tr("LOSS"), Cli::tr("SAMPLES/S"),
                                Cli::tr("TAGS")}};
    for (const ListedRun& run : runs) {
        const auto orDash = [](const QString& text) { return text.isEmpty() ? countText({}) : text; };
        rows.append({run.directory.label(), stateText(stageName(run.stage)), stepsText(run.step, run.totalSteps),
                     run.created.toLocalTime().toString("yyyy-MM-dd HH:mm"), run.directory.path(), orDash(run.policy()),
                     valueText(run.loss), countText(run.samplesPerSecond), orDash(run.notes.tags.join(','))});
    }
    printTable(rows);
}

} // namespace

Action listCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Lists your runs, newest first."));
    const auto search =
        arguments.words("WORD", Cli::tr("Only the runs with all of these in name, state, tags or note"));
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    const auto workload = arguments.optional("--workload", Cli::tr("Only the runs with this workload_id"), "ID");
    const auto tag = arguments.optional("--tag", Cli::tr("Only the runs with this tag"), "TAG");
    const auto order = arguments.optional(
        "--sort", Cli::tr("By started, name, state, steps, policy, loss, speed or tags"), listOrders.join('|'));
    return [=] {
        std::vector<ListedRun> runs = RunLister().list();
        const bool none = runs.empty();
        std::erase_if(runs, [&](const ListedRun& run) {
            return (!workload->isEmpty() && run.workloadId != *workload) ||
                   (!tag->isEmpty() && !run.notes.tags.contains(*tag)) || !matchesSearch(run, search->join(' '));
        });
        sortListed(runs, order->isEmpty() ? "started" : *order);
        if (*json) {
            QJsonArray entries;
            std::ranges::transform(runs, std::back_inserter(entries), listedJson);
            printJson(QJsonDocument(entries));
        } else if (runs.empty()) {
            printLine(none ? Cli::tr("There are no runs yet. Start one with 'paceline run FILE'.")
                           : Cli::tr("No run matches. 'paceline list' alone shows them all."));
        } else {
            printListed(runs);
        }
        return exitDone;
    };
}

} // namespace paceline

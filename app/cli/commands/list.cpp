// `paceline list` prints, searches and sorts the runs that this user has launched, wherever their directories are.

#include "app/cli/commands/commands.h"
#include "core/runs/state/state_texts.h"
#include "core/runs/summary/run_list.h"
#include "core/runs/summary/summary.h"

#include <QJsonArray>

namespace paceline {
namespace {

/// The values of --sort, in the order of RunOrder's enumerators.
const QStringList sortOrderNames = {"name", "state", "started", "steps", "policy", "loss", "speed", "tags"};

/// Sorts so that the newest, furthest or best runs come first. Throws a Failure for an unknown `orderName`.
void sortListedRuns(std::vector<ListedRun>& runs, const QString& orderName) {
    if (!sortOrderNames.contains(orderName)) {
        throw Failure(message("bad_order", "Cannot sort by '%1'. Give one of: %2.")
                          .arg(orderName)
                          .arg(sortOrderNames.join(", ")));
    }
    const auto order = static_cast<RunOrder>(sortOrderNames.indexOf(orderName));
    const bool descending = order == RunOrder::Started || order == RunOrder::Steps || order == RunOrder::Speed;
    sortRuns(runs, order, descending);
}

void printRunTable(const std::vector<ListedRun>& runs) {
    const auto orDash = [](const QString& text) { return text.isEmpty() ? countText({}) : text; };
    QList<QStringList> rows = {{Cli::tr("RUN"), Cli::tr("STATE"), Cli::tr("STEP"), Cli::tr("STARTED"),
                                Cli::tr("DIRECTORY"), Cli::tr("POLICY"), Cli::tr("LOSS"), Cli::tr("SAMPLES/S"),
                                Cli::tr("TAGS")}};
    for (const ListedRun& run : runs) {
        rows.append({run.directory.folderName(), stateText(run.stage), stepsText(run.step, run.totalSteps),
                     run.created.toLocalTime().toString("yyyy-MM-dd HH:mm"), run.directory.path(), orDash(run.policy),
                     valueText(run.loss), throughputText(run.samplesPerSecond), orDash(run.notes.tags.join(','))});
    }
    printTable(rows);
}

void printRunsAsJson(const std::vector<ListedRun>& runs) {
    QJsonArray entries;
    for (const ListedRun& run : runs) {
        entries << listedJson(run);
    }
    printJson(QJsonDocument(entries));
}

} // namespace

Action listCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Lists your runs, newest first."));
    const auto searchWords = arguments.positionals(
        "WORD", Cli::tr("Only the runs that have all of these words in their name, state, tags or note"));
    const auto json = arguments.jsonFlag();
    const auto workloadId = arguments.optional("--workload", Cli::tr("Only the runs with this workload_id"), "ID");
    const auto tag = arguments.optional("--tag", Cli::tr("Only the runs with this tag"), "TAG");
    const auto order = arguments.optional(
        "--sort", Cli::tr("Sorts by started, name, state, steps, policy, loss, speed or tags; by default started"),
        sortOrderNames.join('|'));
    return [=] {
        const auto isWanted = [&](const ListedRun& run) {
            const bool hasWorkload = workloadId->isEmpty() || run.workloadId == *workloadId;
            const bool hasTag = tag->isEmpty() || run.notes.tags.contains(*tag);
            return hasWorkload && hasTag && matchesSearch(run, searchWords->join(' '));
        };
        std::vector<ListedRun> runs = RunLister().list();
        const bool userHasRuns = !runs.empty();
        std::erase_if(runs, std::not_fn(isWanted));
        sortListedRuns(runs, order->isEmpty() ? "started" : *order);
        if (*json) {
            printRunsAsJson(runs);
        } else if (!userHasRuns) {
            printLine(Cli::tr("There are no runs yet. Start one with 'paceline run FILE'."));
        } else if (runs.empty()) {
            printLine(Cli::tr("No run matches. 'paceline list' alone shows them all."));
        } else {
            printRunTable(runs);
        }
        return exitDone;
    };
}

} // namespace paceline

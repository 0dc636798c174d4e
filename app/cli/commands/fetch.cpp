// `paceline fetch` copies the files that a run's script or workload has written on SSH hosts, whatever their size. When
// a run ends, the supervisor fetches only as much as `output.fetch_limit_mb` allows.

#include "app/cli/commands/commands.h"
#include "app/cli/common/login_prompt.h"
#include "core/control/run_outputs.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

namespace paceline {

Action fetchCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Copies the files that a run's code has written on SSH hosts into the run's directory."));
    const auto runName = arguments.runName();
    return [=] {
        QString lastActivity;
        const auto printIfNew = [&](const Message& activity) {
            const QString text = wording(activity);
            if (text != lastActivity) {
                printError(text);
                lastActivity = text;
            }
        };
        const std::atomic<bool> neverCancelled = false;
        const FetchOutcome outcome =
            fetchRunOutputs(findRun(*runName), {.cancelled = neverCancelled, .ask = askUser}, printIfNew);
        for (const Message& line : outcome.lines) {
            printLine(wording(line));
        }
        return outcome.isComplete ? exitDone : exitFailed;
    };
}

} // namespace paceline

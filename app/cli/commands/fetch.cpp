#include "app/cli/common/commands.h"
#include "app/cli/common/prompt.h"
#include "core/control/run_outputs.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

namespace paceline {

Action fetchCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Copies the files that a run's code has written on SSH hosts into the run's directory."));
    const auto given = arguments.run();
    return [=] {
        const std::atomic<bool> cancelled = false;
        QString last;
        const FetchOutcome outcome =
            fetchRunOutputs(findRun(*given), {cancelled, {}, askUser}, [&](const Message& activity) {
                if (std::exchange(last, wording(activity)) != wording(activity)) {
                    printError(last);
                }
            });
        for (const Message& line : outcome.lines) {
            printLine(wording(line));
        }
        return outcome.isComplete ? exitDone : exitFailed;
    };
}

} // namespace paceline

#include "app/cli/commands.h"
#include "core/journal/run_index.h"
#include "core/supervisor/patches.h"
#include "core/support/wording.h"

namespace paceline {

Action patchCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Changes a run's settings while it goes on."));
    const auto given = arguments.run();
    const auto assignments = arguments.assignments();
    const auto dry = arguments.flag("--dry-run", Cli::tr("Only says which kind of change it is"));
    return [=] {
        const RunDirectory run = findRun(*given);
        const Patch patch = planPatch(run, *assignments);
        if (!printProblems(patch.config.problems, run.label())) {
            return exitBadInput;
        }
        printLine(wording(patch.meaning()));
        try {
            if (!*dry) {
                printLine(wording(applyPatch(ownLauncher(), run, *assignments).text));
            }
        } catch (const Failure& failure) {
            printError(wording(failure.reason()));
            return exitFailed;
        }
        return exitDone;
    };
}

} // namespace paceline

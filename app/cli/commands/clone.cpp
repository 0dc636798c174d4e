// `paceline clone` writes a run's last settings into a new run file, from which the run can be repeated or varied.

#include "app/cli/commands/commands.h"
#include "core/control/run_management.h"
#include "core/runs/directory/run_index.h"

namespace paceline {

Action cloneCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes a new run file with a run's settings, and prints its path."));
    const auto runName = arguments.runName();
    const auto output = arguments.optional(
        "-o,--output", Cli::tr("The file to write; by default a new one beside the original run file"));
    return [=] {
        printLine(cloneRun(findRun(*runName), *output));
        return exitDone;
    };
}

} // namespace paceline

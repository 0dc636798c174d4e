#include "app/cli/common/commands.h"
#include "core/control/run_management.h"
#include "core/runs/directory/run_index.h"

namespace paceline {

Action cloneCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes a new run file with a run's settings, and prints its path."));
    const auto given = arguments.run();
    const auto out =
        arguments.optional("-o,--output", Cli::tr("The file to write; by default one beside the run's own"));
    return [=] {
        printLine(cloneRun(findRun(*given), *out));
        return exitDone;
    };
}

} // namespace paceline

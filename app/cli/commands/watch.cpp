// `paceline watch` follows a run that was launched earlier, and can answer the questions of its SSH logins.

#include "app/cli/commands/commands.h"
#include "app/cli/common/follow_run.h"
#include "app/cli/common/interrupts.h"
#include "core/runs/directory/run_index.h"

namespace paceline {

Action watchCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows a run's progress until it ends. Ctrl-C leaves it running."));
    const auto runName = arguments.runName();
    return [=] {
        catchInterrupts();
        return followRun(findRun(*runName), OnInterrupt::Leave);
    };
}

} // namespace paceline

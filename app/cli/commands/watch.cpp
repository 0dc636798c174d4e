#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "core/runs/directory/run_index.h"

namespace paceline {

Action watchCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Follows a run to its end. Ctrl-C leaves it running."));
    const auto given = arguments.run();
    return [=] {
        catchInterrupts();
        return followRun(findRun(*given), OnInterrupt::Leave);
    };
}

} // namespace paceline

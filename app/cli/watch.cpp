#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "core/journal/run_index.h"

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

// `paceline run` validates a run file, launches it, and follows the run unless the user detaches.

#include "app/cli/commands/commands.h"
#include "app/cli/common/follow_run.h"
#include "app/cli/common/interrupts.h"

namespace paceline {

Action runCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Starts a run from a run file, and shows its progress. Ctrl-C saves a checkpoint and stops."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto directory = arguments.runDirectory();
    const auto detach = arguments.detachFlag();
    const auto install = arguments.installFlag();
    const auto queue = arguments.queueFlag();
    return [=] {
        const RunConfig config = readRunConfig(readRunFile(*file).text, *file, *overrides);
        printProblems(config.problems, *file);
        if (!config.isValid()) {
            return exitBadInput;
        }
        catchInterrupts();
        const RunDirectory run =
            makeLauncher().start(config, *directory, {.installPackages = *install, .queued = *queue});
        return followOrDetach(run, *detach);
    };
}

} // namespace paceline

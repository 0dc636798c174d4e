#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "core/journal/run_index.h"
#include "core/supervisor/patches.h"

namespace paceline {

Action resumeCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Goes on from a run's newest good checkpoint."));
    const auto given = arguments.run();
    const auto overrides = arguments.overrides();
    const auto detach = arguments.flag("--detach", Cli::tr("Prints the run's directory and returns"));
    const auto install = arguments.install();
    const auto queue = arguments.queue();
    return [=] {
        const RunDirectory run = findRun(*given);
        const Launcher launcher = ownLauncher();
        catchInterrupts();
        if (overrides->isEmpty() && launcher.isUnderWay(run)) {
            const bool waits = RunData::load(run, RunReader::Depth::SupervisorOnly).state().stage() == Stage::Queued;
            printError(waits     ? Cli::tr("%1 is waiting in the queue.").arg(run.label())
                       : *detach ? Cli::tr("%1 is still running.").arg(run.label())
                                 : Cli::tr("%1 is still running, so this follows it.").arg(run.label()));
            return afterLaunch(run, *detach);
        }
        if (overrides->isEmpty() && RunData::load(run).state().stage() == Stage::Finished) {
            printError(Cli::tr("%1 has finished. To train it further, add --set training.epochs=N.").arg(run.label()));
            return exitDone;
        }
        const Patch patch = planResume(run, *overrides);
        if (!printProblems(patch.config.problems, run.runFile())) {
            return exitBadInput;
        }
        launcher.resume(run, patch.config, {.changes = patch.changes, .installPackages = *install, .queued = *queue});
        return afterLaunch(run, *detach);
    };
}

} // namespace paceline

#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "core/control/patches.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

namespace paceline {

Action resumeCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Goes on from a run's newest good checkpoint, with the project's current code."));
    const auto given = arguments.run();
    const auto overrides = arguments.overrides();
    const auto checkpoint = arguments.checkpoint();
    const auto keepCode = arguments.flag("--keep-code", Cli::tr("Keeps the code that the run last trained with"));
    const auto acceptData =
        arguments.flag("--accept-changed-data", Cli::tr("Goes on even if the data is not what the run has trained on"));
    const auto detach = arguments.flag("--detach", Cli::tr("Prints the run's directory and returns"));
    const auto install = arguments.install();
    const auto queue = arguments.queue();
    return [=] {
        const RunDirectory run = findRun(*given);
        const Launcher launcher = ownLauncher();
        catchInterrupts();
        const bool asItStands = overrides->isEmpty() && checkpoint->isEmpty();
        if (launcher.isUnderWay(run) && asItStands) {
            const bool waits = RunData::load(run, RunReader::Depth::SupervisorOnly).state().stage() == Stage::Queued;
            printError(waits     ? Cli::tr("%1 is waiting in the queue.").arg(run.label())
                       : *detach ? Cli::tr("%1 is still running.").arg(run.label())
                                 : Cli::tr("%1 is still running, so this follows it.").arg(run.label()));
            return afterLaunch(run, *detach);
        }
        const RunState state = RunData::load(run).state();
        if (asItStands && state.stage() == Stage::Finished) {
            printError(Cli::tr("%1 has finished. To train it further, add --set training.epochs=N.").arg(run.label()));
            return exitDone;
        }
        const Patch patch = planResume(run, *overrides);
        if (!printProblems(patch.config.problems, run.runFile())) {
            return exitBadInput;
        }
        AttemptNotes notes = AttemptNotes::ofResume();
        notes.changes = patch.changes;
        notes.installPackages = *install;
        notes.queued = *queue;
        if (!checkpoint->isEmpty()) {
            notes.checkpoint = chooseWeights(run, state, *checkpoint);
        }
        if (*keepCode) {
            notes.code = CodeChoice::LastTrained;
        }
        if (*acceptData) {
            notes.onChangedData = OnChangedData::Accept;
        }
        const CodeUpdate code = launcher.resume(run, patch.config, notes);
        if (*detach) { // Otherwise they are shown with the rest of the run's events.
            std::ranges::for_each(code.notes, [](const Message& note) { printError(wording(note)); });
        }
        return afterLaunch(run, *detach);
    };
}

} // namespace paceline

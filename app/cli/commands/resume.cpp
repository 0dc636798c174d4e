// `paceline resume` begins a new attempt of a run that has ended, from one of its checkpoints.
//
// It is safe to repeat. Without --set or --checkpoint, it only follows a run that is still going, and leaves a finished
// run alone.

#include "app/cli/commands/commands.h"
#include "app/cli/common/follow_run.h"
#include "app/cli/common/interrupts.h"
#include "core/control/patches.h"
#include "core/control/read_run_state.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"
#include "core/support/wording.h"

namespace paceline {
namespace {

/// The values of the command's options.
struct ResumeRequest {
    QStringList overrides = {};
    QString checkpoint = {}; ///< It is empty for the last one.
    bool keepsCode = false;
    bool acceptsChangedData = false;
    bool detaches = false;
    bool installsPackages = false;
    bool queues = false;
};

QString alreadyUnderWayText(const RunDirectory& run, bool detaches) {
    if (readSupervisorState(run).stage() == RunStage::Queued) {
        return Cli::tr("%1 is waiting in the queue.").arg(run.folderName());
    }
    if (detaches) {
        return Cli::tr("%1 is still running.").arg(run.folderName());
    }
    return Cli::tr("%1 is still running, so this follows it.").arg(run.folderName());
}

AttemptOptions optionsForResume(const ResumeRequest& request, const RunDirectory& run, const RunState& state) {
    AttemptOptions options = AttemptOptions::forResume();
    options.installPackages = request.installsPackages;
    options.queued = request.queues;
    if (!request.checkpoint.isEmpty()) {
        options.checkpoint = chooseWeights(run, state, request.checkpoint);
    }
    if (request.keepsCode) {
        options.code = CodeChoice::LastTrained;
    }
    if (request.acceptsChangedData) {
        options.onChangedData = OnChangedData::Accept;
    }
    return options;
}

int resumeAndFollow(const RunDirectory& run, const ResumeRequest& request) {
    const Launcher launcher = makeLauncher();
    catchInterrupts();
    // This is asked even if the request changes something, because it waits for a supervisor that is about to end.
    const bool isUnderWay = launcher.superviseIfUnderWay(run);
    const bool changesNothing = request.overrides.isEmpty() && request.checkpoint.isEmpty();
    if (changesNothing && isUnderWay) {
        printError(alreadyUnderWayText(run, request.detaches));
        return followOrDetach(run, request.detaches);
    }
    const RunState state = RunData::load(run).state();
    if (changesNothing && state.stage() == RunStage::Finished) {
        const QString text = state.endsEarly && state.settings().training.patience
                                 ? Cli::tr("%1 has stopped early. To train it further, add --set training.patience=N.")
                                 : Cli::tr("%1 has finished. To train it further, add --set training.epochs=N.");
        printError(text.arg(run.folderName()));
        return exitDone;
    }

    const Patch patch = planResume(run, request.overrides);
    printProblems(patch.config.problems, run.runFile());
    if (!patch.config.isValid()) {
        return exitBadInput;
    }
    AttemptOptions options = optionsForResume(request, run, state);
    options.changes = patch.changes;
    const CodeUpdate code = launcher.resume(run, patch.config, options);
    if (request.detaches) { // A user who follows the run sees these warnings in its event log.
        for (const Message& note : code.notes) {
            printError(wording(note));
        }
    }
    return followOrDetach(run, request.detaches);
}

} // namespace

Action resumeCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Resumes a run from its newest valid checkpoint, with the project's current code."));
    const auto runName = arguments.runName();
    const auto overrides = arguments.overrides();
    const auto checkpoint = arguments.checkpoint();
    const auto keepCode = arguments.flag("--keep-code", Cli::tr("Keeps the code that the run last trained with"));
    const auto acceptChangedData = arguments.flag(
        "--accept-changed-data", Cli::tr("Resumes even if the data has changed since the run last trained"));
    const auto detach = arguments.detachFlag();
    const auto install = arguments.installFlag();
    const auto queue = arguments.queueFlag();
    return [=] {
        return resumeAndFollow(findRun(*runName), {.overrides = *overrides,
                                                   .checkpoint = *checkpoint,
                                                   .keepsCode = *keepCode,
                                                   .acceptsChangedData = *acceptChangedData,
                                                   .detaches = *detach,
                                                   .installsPackages = *install,
                                                   .queues = *queue});
    };
}

} // namespace paceline

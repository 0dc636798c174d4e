#include "app/cli/common/follow_run.h"

#include "app/cli/common/cli.h"
#include "app/cli/common/interrupts.h"
#include "app/cli/common/login_prompt.h"
#include "app/cli/common/progress_view.h"
#include "app/cli/common/run_printing.h"
#include "app/cli/common/terminal.h"
#include "core/control/read_run_state.h"
#include "core/support/wording.h"

#include <thread>

namespace paceline {
namespace {

void stopOnInterrupt(const RunDirectory& run, bool isFirstInterrupt, ProgressView& view) {
    if (isFirstInterrupt) {
        view.printAboveBar(Cli::tr("Saving and stopping. Press Ctrl-C again to stop without saving."));
        makeLauncher().command(run, Command::Stop);
    } else {
        view.printAboveBar(Cli::tr("Stopping without saving."));
        makeLauncher().command(run, Command::Kill);
    }
}

/// Warns of project files that the launch didn't copy. A user who follows the run sees that in its event log.
void warnOfFilesLeftOut(const RunDirectory& run) {
    const RunState state = readSupervisorState(run);
    for (const LogEntry& entry : state.eventLog) {
        if (entry.message.code == "files_left_out" && entry.seconds >= state.requestSeconds) {
            printError(wording(entry.message));
        }
    }
}

} // namespace

int followRun(const RunDirectory& run, OnInterrupt onInterrupt) {
    constexpr std::chrono::milliseconds refreshInterval{200};
    RunData data(run);
    RunReader reader(run);
    data.catchUp(reader);
    const RunState& state = data.state();
    ProgressView view(data);
    int handledInterrupts = 0;
    int supervisorRestarts = 0;
    // A warm patch stops the run and starts it again, and the supervisor holds the lock until it has tidied up.
    while (run.isBeingPatched() || !isOver(state.stage()) || run.isLocked()) {
        view.update();
        answerOpenQuestion(run, state);
        if (interruptCount() > handledInterrupts) {
            if (onInterrupt == OnInterrupt::Leave) {
                view.printAboveBar(Cli::tr("The run goes on. To stop it: paceline stop %1").arg(run.folderName()));
                return exitDone;
            }
            stopOnInterrupt(run, handledInterrupts == 0, view);
            handledInterrupts = interruptCount();
        }
        if (state.isAbandoned() && !isOver(state.stage())) {
            if (supervisorRestarts == maxSupervisorRestarts) {
                view.eraseBar();
                printError(supervisorKeepsEndingText(run));
                return exitFailed;
            }
            ++supervisorRestarts;
            makeLauncher().ensureSupervisor(run);
        }
        std::this_thread::sleep_for(refreshInterval);
        data.catchUp(reader);
    }
    view.update();
    view.eraseBar();
    printOutcome(data);
    // After a second Ctrl-C, the user has chosen not to save.
    const bool failedToSave = handledInterrupts == 1 && state.endedUnsaved();
    return state.stage() == RunStage::Failed || failedToSave ? exitFailed : exitDone;
}

int followOrDetach(const RunDirectory& run, bool detach) {
    if (!detach) {
        printLine(Cli::tr("Run directory: %1").arg(run.path()));
        return followRun(run, OnInterrupt::StopRun);
    }
    printLine(run.path());
    warnOfFilesLeftOut(run);
    answerUntilLoggedIn(run);
    return exitDone;
}

QString supervisorKeepsEndingText(const RunDirectory& run) {
    return Cli::tr("The run's supervisor keeps ending. See %1.").arg(run.path() + "/supervisor.log");
}

} // namespace paceline

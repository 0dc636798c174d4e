// `paceline stop` tells the supervisors of some runs to stop, waits until they have, and says how each run ended.

#include "app/cli/commands/commands.h"
#include "app/cli/common/login_prompt.h"
#include "app/cli/common/run_choice.h"
#include "app/cli/common/run_printing.h"
#include "core/control/read_run_state.h"
#include "core/runs/state/state_texts.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <thread>

namespace paceline {
namespace {

/// The supervisor may have to log in to a host again in order to stop its ranks, so its questions are answered too.
void waitForSupervisorToEnd(const RunDirectory& run) {
    constexpr std::chrono::milliseconds pollInterval{50};
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    RunState state;
    while (run.isLocked()) {
        state.catchUp(reader);
        answerOpenQuestion(run, state);
        std::this_thread::sleep_for(pollInterval);
    }
}

/// Prints what has gone wrong since the state `beforeStop`, and where the run has ended.
void printStopResult(const RunData& data, const RunState& beforeStop) {
    const RunState& state = data.state();
    const std::vector<Incident> incidents = state.incidents();
    for (size_t index = beforeStop.incidents().size(); index < incidents.size(); ++index) {
        printError(wording(locatedMessage(incidents[index])));
    }
    const QString label = data.directory().folderName();
    if (beforeStop.stage() == RunStage::Queued && !state.launch) {
        printLine(Cli::tr("%1: taken out of the queue").arg(label));
    } else {
        printLine(Cli::tr("%1: %2 at step %3").arg(label, stateText(state.stage()), countText(state.step)));
    }
    printOutputs(data);
}

/// Whether the run has failed while it was stopping, or has not saved the checkpoint that `command` asked for.
bool stopWentWrong(const RunState& beforeStop, const RunState& afterStop, Command command) {
    if (isOver(beforeStop.stage())) {
        return false;
    }
    const bool failedToSave = command == Command::Stop && afterStop.endedUnsaved();
    return afterStop.stage() == RunStage::Failed || failedToSave;
}

} // namespace

Action stopCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Stops runs once they have saved a checkpoint, or cancels queued runs. Returns when "
                               "their processes have ended."));
    const RunChoice choice(arguments);
    const auto now = arguments.flag("--now", Cli::tr("Ends the ranks without waiting for them to save"));
    return [=] {
        const std::vector<RunDirectory> runs = choice.runs();
        std::vector<RunState> statesBeforeStop;
        statesBeforeStop.reserve(runs.size());
        for (const RunDirectory& run : runs) {
            statesBeforeStop.push_back(readSupervisorState(run));
        }
        const Command command = *now ? Command::Kill : Command::Stop;
        makeLauncher().commandAll(runs, command);

        int status = exitDone;
        for (size_t index = 0; index < runs.size(); ++index) {
            waitForSupervisorToEnd(runs[index]);
            const RunData data = RunData::load(runs[index]);
            printStopResult(data, statesBeforeStop[index]);
            if (stopWentWrong(statesBeforeStop[index], data.state(), command)) {
                status = exitFailed;
            }
        }
        return status;
    };
}

} // namespace paceline

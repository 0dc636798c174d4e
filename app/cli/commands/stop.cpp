#include "app/cli/common/progress.h"
#include "app/cli/common/prompt.h"
#include "app/cli/common/run_choice.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

#include <thread>

namespace paceline {
namespace {

/// Returns false if the run, which stood at `before`, has failed on its way out, or has not saved as it should.
bool seeOut(const RunDirectory& run, const RunState& before, bool shouldSave) {
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    for (RunState state; run.isLocked();) {
        state.catchUp(reader);
        answerFor(run, state);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    const RunData data = RunData::load(run);
    const std::vector<Incident> incidents = data.state().incidents();
    for (size_t index = before.incidents().size(); index < incidents.size(); ++index) {
        printError(wording(incidents[index].located()));
    }
    printLine(before.stage() == Stage::Queued && data.state().launch.isEmpty()
                  ? Cli::tr("%1: taken out of the queue").arg(run.label())
                  : Cli::tr("%1: %2 at step %3")
                        .arg(run.label(), stateText(stageName(data.state().stage())), countText(data.state().step)));
    printOutputs(data);
    const bool lostWork = shouldSave && data.state().endedUnsaved();
    return isOver(before.stage()) || (data.state().stage() != Stage::Failed && !lostWork);
}

} // namespace

Action stopCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Saves and stops runs, or cancels queued ones. Returns when their processes are gone."));
    const RunChoice choice(arguments);
    const auto now = arguments.flag("--now", Cli::tr("Ends the ranks without waiting for them to save"));
    return [=] {
        const std::vector<RunDirectory> runs = choice.runs();
        std::vector<RunState> before;
        std::ranges::transform(runs, std::back_inserter(before), [](const RunDirectory& run) {
            return RunData::load(run, RunReader::Depth::SupervisorOnly).state();
        });
        ownLauncher().commandAll(runs, *now ? Command::Kill : Command::Stop);
        bool inOrder = true;
        for (size_t index = 0; index < runs.size(); ++index) {
            inOrder = seeOut(runs[index], before[index], !*now) && inOrder;
        }
        return inOrder ? exitDone : exitFailed;
    };
}

} // namespace paceline

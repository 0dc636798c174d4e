#include "app/cli/commands.h"
#include "app/cli/prompt.h"
#include "core/analysis/summary.h"
#include "core/journal/run_index.h"
#include "core/support/wording.h"

#include <thread>

namespace paceline {

Action stopCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Saves and stops a run. Returns when its processes are gone."));
    const auto given = arguments.run();
    const auto now = arguments.flag("--now", Cli::tr("Ends the ranks without waiting for them to save"));
    return [=] {
        const RunDirectory run = findRun(*given);
        const size_t known = RunData::load(run, RunReader::Depth::SupervisorOnly).state().incidents().size();
        const bool wasOver = isOver(RunData::load(run).state().stage());
        ownLauncher().command(run, *now ? Command::Kill : Command::Stop);
        RunReader reader(run, RunReader::Depth::SupervisorOnly);
        for (RunState state; run.isLocked();) {
            state.catchUp(reader);
            answerFor(run, state);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        const RunData data = RunData::load(run);
        const std::vector<Incident> incidents = data.state().incidents();
        for (size_t index = known; index < incidents.size(); ++index) {
            printError(wording(incidents[index].located()));
        }
        printLine(Cli::tr("%1: %2 at step %3")
                      .arg(run.label(), stateText(stageName(data.state().stage())), countText(data.state().step)));
        return !wasOver && data.state().stage() == Stage::Failed ? exitFailed : exitDone;
    };
}

} // namespace paceline

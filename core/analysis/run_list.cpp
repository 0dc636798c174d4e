#include "core/analysis/run_list.h"

#include "core/journal/run_index.h"

namespace paceline {

std::vector<ListedRun> RunLister::list() {
    std::vector<ListedRun> runs;
    for (const RunDirectory& directory : knownRuns()) {
        try {
            const RunState& state = stateOf(directory);
            runs.push_back({directory, state.stage(), state.step, state.totalSteps,
                            state.request["settings"]["workload"]["supported_workload"]["workload_id"].toString()});
        } catch (const Failure&) {
            runs.push_back({directory}); // Opening it says why it can't be read.
        }
    }
    return runs;
}

const RunState& RunLister::stateOf(const RunDirectory& run) {
    const Followed briefly{RunReader(run, RunReader::Depth::SupervisorOnly), {}};
    Followed& followed = followed_.try_emplace(run.id() + run.path(), briefly).first->second;
    followed.state.catchUp(followed.reader);
    if (!followed.inFull && (followed.state.isAbandoned() || !isOver(followed.state.stage()))) {
        followed = {RunReader(run), {}, true};
        followed.state.catchUp(followed.reader);
    }
    return followed.state;
}

} // namespace paceline

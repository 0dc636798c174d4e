#pragma once

#include "core/journal/run_state.h"

namespace paceline {

struct ListedRun {
    RunDirectory directory;
    Stage stage = Stage::Failed;
    qint64 step = 0;
    qint64 totalSteps = 0;
    QString workloadId = {};
};

/// Lists the user's runs, newest first. Only runs that aren't over are read in full, and a second listing reads only
/// what is new.
class RunLister {
public:
    std::vector<ListedRun> list();

private:
    struct Followed {
        RunReader reader;
        RunState state;
        bool inFull = false;
    };

    const RunState& stateOf(const RunDirectory& run);

    std::map<QString, Followed> followed_;
};

} // namespace paceline

#include "app/cli/common/run_choice.h"

#include "core/runs/directory/run_index.h"
#include "core/runs/summary/run_list.h"

#include <ranges>

namespace paceline {

RunChoice::RunChoice(Arguments& arguments)
    : names_(arguments.words("RUN", Cli::tr("Runs' directories, or their names in 'paceline list'"))),
      tag_(arguments.optional("--tag", Cli::tr("All runs with this tag, such as a sweep's"), "TAG")) {}

std::vector<RunDirectory> RunChoice::runs() const {
    std::vector<RunDirectory> runs;
    const auto add = [&](const RunDirectory& run) {
        if (std::ranges::count(runs, run.path(), &RunDirectory::path) == 0) {
            runs.push_back(run);
        }
    };
    std::ranges::for_each(*names_, add, findRun);
    if (!tag_->isEmpty()) {
        std::vector<ListedRun> tagged = RunLister().list(QDeadlineTimer(0));
        std::erase_if(tagged, [&](const ListedRun& run) { return !run.notes.tags.contains(*tag_); });
        if (tagged.empty()) {
            throw Failure(message("no_such_tag", "No run has the tag %1. 'paceline list' shows the tags.").arg(*tag_));
        }
        std::ranges::for_each(tagged | std::views::reverse, add, &ListedRun::directory);
    }
    if (runs.empty()) {
        throw Failure(message("no_run_named", "Name a run, or give --tag. 'paceline list' shows the runs."));
    }
    return runs;
}

} // namespace paceline

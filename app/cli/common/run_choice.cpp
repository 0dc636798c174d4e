#include "app/cli/common/run_choice.h"

#include "app/cli/common/cli.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/summary/run_list.h"

#include <algorithm>

namespace paceline {
namespace {

/// Returns the runs with this tag, oldest first. Throws a Failure if there is none.
std::vector<RunDirectory> findTaggedRuns(const QString& tag) {
    std::vector<RunDirectory> tagged;
    // Only the tags are needed, so a deadline that has passed keeps the lister from reading the runs' metrics.
    for (const ListedRun& run : RunLister().list(QDeadlineTimer(0))) {
        if (run.notes.tags.contains(tag)) {
            tagged.push_back(run.directory);
        }
    }
    if (tagged.empty()) {
        throw Failure(message("no_such_tag", "No run has the tag %1. 'paceline list' shows the tags.").arg(tag));
    }
    std::ranges::reverse(tagged);
    return tagged;
}

} // namespace

RunChoice::RunChoice(Arguments& arguments)
    : names_(arguments.positionals("RUN", Cli::tr("Runs' directories, or their names in 'paceline list'"))),
      tag_(arguments.optional("--tag", Cli::tr("Selects all runs with this tag, such as the tag of a sweep"), "TAG")) {}

std::vector<RunDirectory> RunChoice::runs() const {
    std::vector<RunDirectory> runs;
    const auto addOnce = [&](const RunDirectory& run) {
        if (std::ranges::count(runs, run.path(), &RunDirectory::path) == 0) {
            runs.push_back(run);
        }
    };
    for (const QString& name : *names_) {
        addOnce(findRun(name));
    }
    if (!tag_->isEmpty()) {
        for (const RunDirectory& run : findTaggedRuns(*tag_)) {
            addOnce(run);
        }
    }
    if (runs.empty()) {
        throw Failure(message("no_run_named", "Name a run, or give --tag. 'paceline list' shows the runs."));
    }
    return runs;
}

} // namespace paceline

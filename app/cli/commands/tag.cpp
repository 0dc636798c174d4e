// `paceline tag` adds and removes a run's tags, by which `list`, `compare` and other commands can select runs.

#include "app/cli/commands/commands.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/directory/run_notes.h"

namespace paceline {

Action tagCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Adds or removes a run's tags, and prints them."));
    const auto runName = arguments.runName();
    const auto added = arguments.positionals("TAG", Cli::tr("Tags to add"));
    const auto removed = arguments.repeated("--remove", Cli::tr("Removes that tag; may be repeated"), "TAG");
    return [=] {
        const RunDirectory run = findRun(*runName);
        RunNotes notes = readNotes(run);
        const QStringList tagsToRemove = splitTags(removed->join(' '));
        for (const QString& tag : tagsToRemove) {
            if (!notes.tags.contains(tag)) {
                throw Failure(message("no_such_tag", "%1 has no tag %2. 'paceline tag %1' shows its tags.")
                                  .arg(run.folderName())
                                  .arg(tag));
            }
        }
        if (!added->isEmpty() || !tagsToRemove.isEmpty()) {
            notes = changeTags(run, splitTags(added->join(' ')), tagsToRemove);
        }
        for (const QString& tag : std::as_const(notes.tags)) {
            printLine(tag);
        }
        return exitDone;
    };
}

} // namespace paceline

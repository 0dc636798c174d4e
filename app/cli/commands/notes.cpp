#include "app/cli/common/commands.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/directory/run_notes.h"

namespace paceline {

Action tagCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Adds or removes a run's tags, and prints them."));
    const auto given = arguments.run();
    const auto added = arguments.words("TAG", Cli::tr("Tags to add"));
    const auto removed = arguments.repeated("--remove", "TAG", Cli::tr("Removes that tag; may be repeated"));
    return [=] {
        const RunDirectory run = findRun(*given);
        RunNotes notes = readNotes(run);
        const QStringList unwanted = splitTags(removed->join(' '));
        for (const QString& tag : unwanted) {
            if (!notes.tags.contains(tag)) {
                throw Failure(message("no_such_tag", "%1 has no tag %2. 'paceline tag %1' shows its tags.")
                                  .arg(run.label())
                                  .arg(tag));
            }
        }
        if (!added->isEmpty() || !unwanted.isEmpty()) {
            notes = changeTags(run, splitTags(added->join(' ')), unwanted);
        }
        std::ranges::for_each(notes.tags, printLine);
        return exitDone;
    };
}

Action noteCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints a run's note, or replaces it."));
    const auto given = arguments.run();
    const auto text = arguments.optional("TEXT", Cli::tr("The new note, in quotes"));
    const auto clear = arguments.flag("--clear", Cli::tr("Removes the note"));
    return [=] {
        const RunDirectory run = findRun(*given);
        if (*clear && !text->isEmpty()) {
            throw Failure(message("note_and_clear", "Give a new note or --clear, not both."));
        }
        if (*clear || !text->isEmpty()) {
            changeNote(run, *text);
        } else if (const QString note = readNotes(run).note; !note.isEmpty()) {
            printLine(note);
        }
        return exitDone;
    };
}

} // namespace paceline

// `paceline note` prints, replaces or removes the free text that the user keeps with a run.

#include "app/cli/commands/commands.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/directory/run_notes.h"

namespace paceline {

Action noteCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints a run's note, or replaces it."));
    const auto runName = arguments.runName();
    const auto text = arguments.optional("TEXT", Cli::tr("The new note, in quotes"));
    const auto clear = arguments.flag("--clear", Cli::tr("Removes the note"));
    return [=] {
        const RunDirectory run = findRun(*runName);
        if (*clear && !text->isEmpty()) {
            throw Failure(message("note_and_clear", "Give a new note or --clear, not both."));
        }
        if (*clear || !text->isEmpty()) {
            changeNote(run, *text);
            return exitDone;
        }
        const QString note = readNotes(run).note;
        if (!note.isEmpty()) {
            printLine(note);
        }
        return exitDone;
    };
}

} // namespace paceline

// `paceline import` converts another tool's configuration file into a run file, or merges it into an existing one.

#include "app/cli/commands/commands.h"
#include "app/cli/common/output_guard.h"
#include "core/runfile/editing/importer.h"
#include "core/support/files.h"

#include <QFileInfo>

namespace paceline {

Action importCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Writes the settings of a flodl manifest, or the hosts of a hostfile, into a run file."));
    const auto source = arguments.required("FILE", Cli::tr("A flodl manifest, or a DeepSpeed or MPI hostfile"));
    const auto output =
        arguments.required("-o,--output", Cli::tr("The run file to write. If it exists, its other settings are kept"));
    const auto preset = arguments.optional(
        "--preset", Cli::tr("One of the manifest's commands, whose settings then take precedence"), "NAME");
    const auto force = arguments.forceFlag();
    return [=] {
        if (QFileInfo::exists(*output) && QFileInfo(*output) == QFileInfo(*source)) {
            throw Failure(message("same_file", "That would write over %1 itself. Choose another file.").arg(*source));
        }
        if (!*force) {
            requireSameKind(*output, OutputKind::RunFile);
        }
        const ImportedSettings imported = importFile(*source, *preset);
        // With --force the output may be a file of another kind, and then nothing of it is kept.
        const bool mergesIntoRunFile = QFileInfo::exists(*output) && isOfKind(*output, OutputKind::RunFile);
        const DecodedText existing = mergesIntoRunFile ? readRunFile(*output) : DecodedText();
        const QString text = imported.writtenInto(existing.text);
        writeFile(*output, encodeText(text, existing.format));
        for (const QString& note : imported.notes) {
            printLine(note);
        }
        printLine(Cli::tr("Wrote %1").arg(*output));
        // These show what the user still has to fill in. They don't make the import fail.
        printProblems(readRunConfig(text, *output).problems, *output);
        return exitDone;
    };
}

} // namespace paceline

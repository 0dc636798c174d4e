#include "app/cli/common/commands.h"
#include "app/cli/common/output_guard.h"
#include "core/runfile/editing/importer.h"
#include "core/support/files.h"

#include <QFileInfo>

namespace paceline {

Action importCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Writes the settings of a flodl manifest, or the hosts of a hostfile, into a run file."));
    const auto file = arguments.needed("FILE", Cli::tr("A flodl manifest, or a DeepSpeed or MPI hostfile"));
    const auto out = arguments.needed("-o,--output", Cli::tr("A new run file, or one whose other settings stay"));
    const auto preset =
        arguments.optional("--preset", Cli::tr("One of the manifest's commands, to apply over its blocks"), "NAME");
    const auto force = arguments.force();
    return [=] {
        if (QFileInfo::exists(*out) && QFileInfo(*out) == QFileInfo(*file)) {
            throw Failure(message("same_file", "That would write over %1 itself. Choose another file.").arg(*file));
        }
        if (!*force) {
            requireSameKind(*out, OutputKind::RunFile);
        }
        const Imported imported = importFile(*file, *preset);
        const DecodedText before =
            QFileInfo::exists(*out) && isOfKind(*out, OutputKind::RunFile) ? readRunFile(*out) : DecodedText();
        const QString text = imported.writtenInto(before.text);
        writeFile(*out, encodeText(text, before.format));
        std::ranges::for_each(imported.notes, printLine);
        printLine(Cli::tr("Wrote %1").arg(*out));
        printProblems(readRunConfig(text, *out).problems, *out);
        return exitDone;
    };
}

} // namespace paceline

// `paceline schema` writes the JSON Schema of run files, with which an editor can check and complete them.

#include "app/cli/commands/commands.h"
#include "app/cli/common/output_guard.h"
#include "core/runfile/fields/json_schema.h"
#include "core/support/files.h"

namespace paceline {

Action schemaCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints the JSON Schema of run files, for editors."));
    const auto output = arguments.optional("-o,--output", Cli::tr("The file to write"));
    const auto force = arguments.forceFlag();
    return [=] {
        const QJsonDocument schema(runFileSchema());
        if (output->isEmpty()) {
            printJson(schema);
            return exitDone;
        }
        if (!*force) {
            requireSameKind(*output, OutputKind::Schema);
        }
        writeFile(*output, schema.toJson());
        printLine(Cli::tr("Wrote %1").arg(*output));
        return exitDone;
    };
}

} // namespace paceline

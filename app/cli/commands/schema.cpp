#include "app/cli/common/commands.h"
#include "app/cli/common/output_guard.h"
#include "core/runfile/fields/json_schema.h"
#include "core/support/files.h"

namespace paceline {

Action schemaCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints the JSON Schema of run files, for editors."));
    const auto out = arguments.optional("-o,--output", Cli::tr("The file to write"));
    const auto force = arguments.force();
    return [=] {
        if (!*force) {
            requireSameKind(*out, OutputKind::Schema);
        }
        const QJsonDocument schema(runFileSchema());
        if (out->isEmpty()) {
            printJson(schema);
        } else {
            writeFile(*out, schema.toJson());
            printLine(Cli::tr("Wrote %1").arg(*out));
        }
        return exitDone;
    };
}

} // namespace paceline

#include "app/cli/common/commands.h"
#include "app/cli/common/prompt.h"
#include "core/control/patches.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

namespace paceline {

Action patchCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Changes a run's settings while it goes on."));
    const auto given = arguments.run();
    const auto assignments = arguments.assignments();
    const auto dry = arguments.flag("--dry-run", Cli::tr("Only says which kind of change it is"));
    const auto kind =
        arguments.optional("--as", Cli::tr("warm or cold, to apply it as at least that kind"), "warm|cold");
    return [=] {
        if (!QStringList{"", "hot", "warm", "cold"}.contains(*kind)) {
            throw Failure(message("bad_value", "--as takes hot, warm or cold, not '%1'.").arg(*kind));
        }
        const PatchClass least = *kind == "cold"   ? PatchClass::Cold
                                 : *kind == "warm" ? PatchClass::Warm
                                                   : PatchClass::Hot;
        const RunDirectory run = findRun(*given);
        const Patch patch = planPatch(run, *assignments, least);
        if (!printProblems(patch.config.problems, run.label())) {
            return exitBadInput;
        }
        printLine(wording(patch.meaning()));
        try {
            if (!*dry) {
                const auto answer = [&](const RunState& state) {
                    // A new host's login would wait for as long as the run lasts.
                    if (patch.addsHosts && !canAsk() && !state.question.isEmpty()) {
                        sendAnswer(run, state.question["id"].toString(), std::nullopt);
                    } else {
                        answerFor(run, state);
                    }
                };
                const PatchOutcome outcome = applyPatch(ownLauncher(), run, *assignments, least, answer);
                printLine(wording(outcome.text));
                answerLogins(outcome.run);
            }
        } catch (const Failure& failure) {
            printError(wording(failure.reason()));
            return exitFailed;
        }
        return exitDone;
    };
}

} // namespace paceline

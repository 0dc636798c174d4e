// `paceline patch` changes the settings of a live run. core/control/patches.h explains hot, warm and cold changes.

#include "app/cli/commands/commands.h"
#include "app/cli/common/login_prompt.h"
#include "core/control/patches.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

namespace paceline {
namespace {

/// Parses the value of --as.
PatchClass parseMinimumPatchClass(const QString& word) {
    if (word.isEmpty() || word == "hot") {
        return PatchClass::Hot;
    }
    if (word == "warm") {
        return PatchClass::Warm;
    }
    if (word == "cold") {
        return PatchClass::Cold;
    }
    throw Failure(message("bad_value", "--as takes hot, warm or cold, not '%1'.").arg(word));
}

/// Returns the exit status.
int applyPatchAndReport(const RunDirectory& run, const QStringList& assignments, PatchClass minimumKind,
                        bool addsHosts) {
    const auto answerQuestion = [&](const RunState& state) {
        // If nobody can be asked, a new host's login is declined. It would otherwise wait for as long as the run lasts.
        if (addsHosts && !canAskUser() && state.question) {
            sendAnswer(run, state.question->id, std::nullopt);
        } else {
            answerOpenQuestion(run, state);
        }
    };
    try {
        const PatchOutcome outcome = applyPatch(makeLauncher(), run, assignments, minimumKind, answerQuestion);
        printLine(wording(outcome.text));
        answerUntilLoggedIn(outcome.run);
    } catch (const Failure& failure) {
        printError(wording(failure.reason()));
        return exitFailed;
    }
    return exitDone;
}

} // namespace

Action patchCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Changes the settings of a run while it is training."));
    const auto runName = arguments.runName();
    const auto assignments = arguments.assignments();
    const auto dryRun =
        arguments.flag("--dry-run", Cli::tr("Only says whether the change is hot, warm or cold, and applies nothing"));
    const auto kind = arguments.optional(
        "--as",
        Cli::tr("Forces a restart from a checkpoint (warm) or a new run (cold), even if the change needs neither"),
        "warm|cold");
    return [=] {
        const PatchClass minimumKind = parseMinimumPatchClass(*kind);
        const RunDirectory run = findRun(*runName);
        const Patch patch = planPatch(run, *assignments, minimumKind);
        printProblems(patch.config.problems, run.folderName());
        if (!patch.config.isValid()) {
            return exitBadInput;
        }
        printLine(wording(patch.meaning()));
        if (*dryRun) {
            return exitDone;
        }
        return applyPatchAndReport(run, *assignments, minimumKind, patch.addsHosts);
    };
}

} // namespace paceline

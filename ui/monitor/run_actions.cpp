#include "ui/monitor/run_actions.h"

#include "core/control/patches.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"

namespace paceline {
namespace {

void throwFirstConfigError(const RunConfig& config) {
    for (const Problem& problem : config.problems) {
        if (!problem.warning) {
            throw Failure(problem.message);
        }
    }
}

} // namespace

bool needsResuming(const Patch& patch) {
    return std::ranges::any_of(patch.config.problems,
                               [](const Problem& problem) { return problem.message.code == "not_running"; });
}

void RunActions::launch(const RunConfig& config, bool queued) {
    // Choosing to fine-tune is consent to the bundled workload's packages, but not to any that the run file adds.
    const Settings& settings = config.settings;
    const bool installs =
        settings.workloadTraits().hasPretrainedModel && settings.workload.runtime.requirements.isEmpty();
    const AttemptOptions options{.installPackages = installs, .queued = queued};
    background_.run([this, config, options] { return launcher_.start(config, {}, options); },
                    [this](const RunDirectory& run) { Q_EMIT launched(run); },
                    [this](const Message& reason) { Q_EMIT launchFailed(wording(reason)); });
}

void RunActions::command(const RunDirectory& run, Command command) {
    runCommand([this, run, command] { launcher_.command(run, command); });
}

void RunActions::resume(const RunDirectory& run, const AttemptOptions& options) {
    runCommand([this, run, options] {
        // superviseIfUnderWay() also starts a supervisor for an attempt that has lost its own.
        if (launcher_.superviseIfUnderWay(run)) {
            return;
        }
        if (!options.checkpoint && RunData::load(run).state().stage() == RunStage::Finished) {
            return;
        }
        const RunConfig config = planResume(run, {}).config;
        throwFirstConfigError(config);
        launcher_.resume(run, config, options);
    });
}

void RunActions::ensureSupervisor(const RunDirectory& run) {
    runCommand([this, run] {
        const bool isUsersOwn = std::ranges::count(knownRuns(), run.path(), &RunDirectory::path) > 0;
        if (isUsersOwn) {
            launcher_.ensureSupervisor(run);
        }
    });
}

void RunActions::answer(const RunDirectory& run, const QString& questionId, const std::optional<QString>& text) {
    const auto send = [run, questionId, text] {
        sendAnswer(run, questionId, text);
        return true;
    };
    background_.run(send, [](bool) {}, failureReporter());
}

void RunActions::patch(const RunDirectory& run, const QStringList& assignments) {
    const auto onDone = [this, run](const PatchOutcome& outcome) {
        if (outcome.run.path() != run.path()) {
            Q_EMIT launched(outcome.run);
        }
        Q_EMIT commanded();
        Q_EMIT patched(wording(outcome.text));
    };
    background_.run([this, run, assignments] { return patchOrResume(run, assignments); }, onDone, failureReporter());
}

PatchOutcome RunActions::patchOrResume(const RunDirectory& run, const QStringList& assignments) const {
    if (!needsResuming(planPatch(run, assignments))) {
        return applyPatch(launcher_, run, assignments);
    }
    const Patch patch = planResume(run, assignments);
    throwFirstConfigError(patch.config);
    AttemptOptions options = AttemptOptions::forResume();
    options.changes = patch.changes;
    launcher_.resume(run, patch.config, options);
    return {.run = run, .text = message("patched", "Starting again with %1").arg(patch.changes.join(", "))};
}

void RunActions::runCommand(const std::function<void()>& work) {
    // A BackgroundRunner needs a result to deliver.
    const auto workWithResult = [work] {
        work();
        return true;
    };
    background_.run(workWithResult, [this](bool) { Q_EMIT commanded(); }, failureReporter());
}

std::function<void(const Message&)> RunActions::failureReporter() {
    return [this](const Message& reason) { Q_EMIT failed(wording(reason)); };
}

} // namespace paceline

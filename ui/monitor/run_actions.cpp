#include "ui/monitor/run_actions.h"

#include "core/control/patches.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"

namespace paceline {

namespace {

void requireValid(const RunConfig& config) {
    if (const auto error = std::ranges::find(config.problems, false, &Problem::warning);
        error != config.problems.end()) {
        throw Failure(error->message);
    }
}

} // namespace

bool needsResuming(const Patch& patch) {
    return std::ranges::any_of(patch.config.problems,
                               [](const Problem& one) { return one.message.code == "not_running"; });
}

std::function<void(const Message&)> RunActions::onFailure() {
    return [this](const Message& reason) { Q_EMIT failed(wording(reason)); };
}

void RunActions::launch(const RunConfig& config, bool queued) {
    background_.run([this, config, queued] { return queued ? launcher_.queue(config) : launcher_.start(config); },
                    [this](const RunDirectory& run) { Q_EMIT launched(run); },
                    [this](const Message& reason) { Q_EMIT launchFailed(wording(reason)); });
}

void RunActions::command(const RunDirectory& run, Command command) {
    const auto work = [this, run, command] {
        launcher_.command(run, command);
        return true;
    };
    background_.run(work, [this](bool) { Q_EMIT commanded(); }, onFailure());
}

void RunActions::resume(const RunDirectory& run, const AttemptNotes& notes) {
    const auto work = [this, run, notes] {
        if (!launcher_.isUnderWay(run) && (notes.checkpoint || RunData::load(run).state().stage() != Stage::Finished)) {
            const RunConfig config = planResume(run, {}).config;
            requireValid(config);
            launcher_.resume(run, config, notes);
        }
        return true;
    };
    background_.run(work, [this](bool) { Q_EMIT commanded(); }, onFailure());
}

void RunActions::adopt(const RunDirectory& run) {
    const auto work = [this, run] {
        return std::ranges::count(knownRuns(), run.path(), &RunDirectory::path) > 0 && launcher_.adopt(run);
    };
    background_.run(work, [this](bool) { Q_EMIT commanded(); }, onFailure());
}

void RunActions::answer(const RunDirectory& run, const QString& question, const std::optional<QString>& given) {
    const auto work = [run, question, given] {
        sendAnswer(run, question, given);
        return true;
    };
    background_.run(work, [](bool) {}, onFailure());
}

void RunActions::patch(const RunDirectory& run, const QStringList& assignments) {
    const auto done = [this, run](const PatchOutcome& outcome) {
        if (outcome.run.path() != run.path()) {
            Q_EMIT launched(outcome.run);
        }
        Q_EMIT commanded();
        Q_EMIT patched(wording(outcome.text));
    };
    const auto work = [this, run, assignments] {
        if (!needsResuming(planPatch(run, assignments))) {
            return applyPatch(launcher_, run, assignments);
        }
        const Patch patch = planResume(run, assignments);
        requireValid(patch.config);
        AttemptNotes notes = AttemptNotes::ofResume();
        notes.changes = patch.changes;
        launcher_.resume(run, patch.config, notes);
        return PatchOutcome{run, message("patched", "Starting again with %1").arg(patch.changes.join(", "))};
    };
    background_.run(work, done, onFailure());
}

} // namespace paceline

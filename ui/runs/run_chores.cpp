#include "ui/runs/run_chores.h"

#include "core/control/patches.h"
#include "core/control/run_management.h"
#include "core/runs/series/run_data.h"

namespace paceline {

QString sweepProblemText(const SweepProblem& problem) {
    const QString reason = wording(problem.problem.message);
    const QString text =
        problem.problem.key.isEmpty() ? reason : RunChores::tr("%1: %2").arg(problem.problem.key, reason);
    return problem.label.isEmpty() ? text : RunChores::tr("With %1: %2").arg(problem.label, text);
}

void RunChores::perform(const QString& sentence, const std::function<std::function<void()>()>& work) {
    if (std::exchange(busy_, true)) {
        return;
    }
    Q_EMIT began(sentence);
    background_.run(
        work,
        [this](const std::function<void()>& then) {
            busy_ = false;
            Q_EMIT ended({});
            if (then) {
                then();
            }
        },
        [this](const Message& reason) {
            busy_ = false;
            Q_EMIT ended(wording(reason));
        });
}

void RunChores::clone(const RunDirectory& run) {
    perform(tr("Writing a run file…"), [this, run] { return [this, file = cloneRun(run)] { Q_EMIT cloned(file); }; });
}

void RunChores::resume(const std::vector<RunDirectory>& runs, bool queued) {
    perform(queued ? tr("Queueing…") : tr("Resuming…"), [this, runs, queued] {
        for (const RunDirectory& run : runs) {
            if (launcher_.isUnderWay(run) ||
                RunData::load(run, RunReader::Depth::SupervisorOnly).state().stage() == Stage::Finished) {
                continue;
            }
            const RunConfig config = planResume(run, {}).config;
            if (const auto error = std::ranges::find(config.problems, false, &Problem::warning);
                error != config.problems.end()) {
                throw Failure(error->message);
            }
            AttemptNotes notes = AttemptNotes::ofResume();
            notes.queued = queued;
            launcher_.resume(run, config, notes);
        }
        return nullptr;
    });
}

void RunChores::stop(const std::vector<RunDirectory>& runs) {
    perform(tr("Stopping…"), [this, runs] {
        launcher_.commandAll(runs, Command::Stop);
        return nullptr;
    });
}

void RunChores::remove(const std::vector<RunDirectory>& runs) {
    perform(tr("Deleting…"), [this, runs] {
        std::ranges::for_each(runs, checkDeletable);
        for (const RunDirectory& run : runs) {
            deleteRun(run);
            QMetaObject::invokeMethod(this, [this, run] { Q_EMIT deleted(run.path()); });
        }
        return nullptr;
    });
}

void RunChores::sweep(const std::function<Sweep()>& plan, bool installPackages) {
    perform(tr("Queueing the runs…"), [this, plan, installPackages] {
        const Sweep planned = plan();
        if (!planned.isValid()) {
            throw Failure(
                message("bad_sweep", "Nothing was queued. %1").arg(sweepProblemText(planned.problems.first())));
        }
        return [this, runs = queueSweep(launcher_, planned, installPackages).runs] { Q_EMIT swept(runs); };
    });
}

void RunChores::revive(const std::vector<RunDirectory>& runs) {
    const auto work = [this, runs] {
        for (const RunDirectory& run : runs) {
            launcher_.adopt(run);
        }
        return true;
    };
    background_.run(work, [](bool) {}, [this](const Message& reason) { Q_EMIT ended(wording(reason)); });
}

} // namespace paceline

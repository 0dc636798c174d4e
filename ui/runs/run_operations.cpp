#include "ui/runs/run_operations.h"

#include "core/control/patches.h"
#include "core/control/read_run_state.h"
#include "core/control/run_management.h"

namespace paceline {
namespace {

void resumeUnlessActiveOrFinished(const Launcher& launcher, const RunDirectory& run, bool queued) {
    if (launcher.superviseIfUnderWay(run) || readSupervisorState(run).stage() == RunStage::Finished) {
        return;
    }
    const RunConfig config = planResume(run, {}).config;
    const auto error = std::ranges::find(config.problems, false, &Problem::warning);
    if (error != config.problems.end()) {
        throw Failure(error->message);
    }
    AttemptOptions options = AttemptOptions::forResume();
    options.queued = queued;
    launcher.resume(run, config, options);
}

} // namespace

QString sweepProblemText(const SweepProblem& problem) {
    QString text = wording(problem.problem.message);
    if (!problem.problem.key.isEmpty()) {
        text = RunOperations::tr("%1: %2").arg(problem.problem.key, text);
    }
    return problem.label.isEmpty() ? text : RunOperations::tr("With %1: %2").arg(problem.label, text);
}

void RunOperations::runInBackground(const QString& activity, const std::function<FollowUp()>& work) {
    if (isBusy_) {
        return;
    }
    isBusy_ = true;
    Q_EMIT began(activity);
    const auto onDone = [this](const FollowUp& followUp) {
        isBusy_ = false;
        Q_EMIT ended({});
        if (followUp) {
            followUp();
        }
    };
    const auto onFailed = [this](const Message& reason) {
        isBusy_ = false;
        Q_EMIT ended(wording(reason));
    };
    background_.run(work, onDone, onFailed);
}

void RunOperations::clone(const RunDirectory& run) {
    runInBackground(tr("Writing a run file…"), [this, run] {
        const QString runFile = cloneRun(run);
        return [this, runFile] { Q_EMIT cloned(runFile); };
    });
}

void RunOperations::resume(const std::vector<RunDirectory>& runs, bool queued) {
    runInBackground(queued ? tr("Queueing…") : tr("Resuming…"), [this, runs, queued] {
        for (const RunDirectory& run : runs) {
            resumeUnlessActiveOrFinished(launcher_, run, queued);
        }
        return FollowUp();
    });
}

void RunOperations::stop(const std::vector<RunDirectory>& runs) {
    runInBackground(tr("Stopping…"), [this, runs] {
        launcher_.commandAll(runs, Command::Stop);
        return FollowUp();
    });
}

void RunOperations::remove(const std::vector<RunDirectory>& runs) {
    runInBackground(tr("Deleting…"), [this, runs] {
        for (const RunDirectory& run : runs) {
            checkDeletable(run);
        }
        for (const RunDirectory& run : runs) {
            deleteRun(run);
            // Each deletion is announced at once, because a later one may fail.
            QMetaObject::invokeMethod(this, [this, run] { Q_EMIT deleted(run.path()); });
        }
        return FollowUp();
    });
}

void RunOperations::startSweep(const std::function<Sweep()>& makeSweep, bool installPackages) {
    runInBackground(tr("Queueing the runs…"), [this, makeSweep, installPackages] {
        const Sweep sweep = makeSweep();
        if (!sweep.isValid()) {
            throw Failure(message("bad_sweep", "Nothing was queued. %1").arg(sweepProblemText(sweep.problems.first())));
        }
        const std::vector<RunDirectory> runs = queueSweep(launcher_, sweep, installPackages).runs;
        return [this, runs] { Q_EMIT sweepQueued(runs); };
    });
}

void RunOperations::restartSupervisors(const std::vector<RunDirectory>& runs) {
    const auto work = [this, runs] {
        for (const RunDirectory& run : runs) {
            launcher_.ensureSupervisor(run);
        }
        return true; // BackgroundRunner needs some result.
    };
    background_.run(work, [](bool) {}, [this](const Message& reason) { Q_EMIT ended(wording(reason)); });
}

} // namespace paceline

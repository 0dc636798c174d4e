// `paceline sweep` is a grid search. It queues a run for each combination of some settings' values, follows them all to
// their end, and prints their comparison.

#include "core/control/sweep.h"

#include "app/cli/commands/commands.h"
#include "app/cli/commands/compare.h"
#include "app/cli/common/follow_run.h"
#include "app/cli/common/interrupts.h"
#include "app/cli/common/login_prompt.h"
#include "core/runs/state/state_texts.h"
#include "core/support/wording.h"

#include <algorithm>
#include <csignal>
#include <thread>

namespace paceline {
namespace {

/// Follows one run of a sweep to its end, and reports each change of its stage on standard error.
class SweepRunFollower {
public:
    SweepRunFollower(const RunDirectory& run, QString title)
        : run_(run), title_(std::move(title)), reader_(run, RunReader::Depth::SupervisorOnly) {}

    /// Reads what is new, answers a login's question, and replaces a supervisor that has died.
    void update() {
        if (isDone()) {
            return;
        }
        state_.catchUp(reader_);
        answerOpenQuestion(run_, state_);
        reportStageChange();
        const bool hasEnded = isOver(state_.stage());
        if (state_.isAbandoned() && !hasEnded) {
            restartSupervisor();
        } else {
            done_ = hasEnded && !run_.isLocked() && !run_.isBeingPatched();
        }
    }

    /// A run that the user has deleted meanwhile counts as done.
    [[nodiscard]] bool isDone() const { return done_ || !RunDirectory::isRun(run_.path()); }

private:
    void reportStageChange() {
        const RunStage stage = state_.stage();
        const bool hasChanged = stage != reportedStage_;
        reportedStage_ = stage;
        if (!hasChanged || stage == RunStage::Starting) {
            return;
        }
        if (const std::optional<Incident> cause = state_.failure()) {
            printError(Cli::tr("%1: failed. %2").arg(title_, wording(locatedMessage(*cause)).trimmed()));
        } else {
            printError(Cli::tr("%1: %2").arg(title_, stateText(stage)));
        }
    }

    void restartSupervisor() {
        if (supervisorRestarts_ == maxSupervisorRestarts) {
            printError(supervisorKeepsEndingText(run_));
            done_ = true;
            return;
        }
        ++supervisorRestarts_;
        makeLauncher().ensureSupervisor(run_);
    }

    RunDirectory run_;
    QString title_;
    RunReader reader_;
    RunState state_;
    RunStage reportedStage_ = RunStage::Queued;
    int supervisorRestarts_ = 0;
    bool done_ = false;
};

/// Returns when all runs have ended. The first Ctrl-C stops them all, and a second one ends this process.
void followSweep(const Sweep& sweep, const QueuedSweep& queued) {
    constexpr std::chrono::milliseconds pollInterval{250};
    std::vector<SweepRunFollower> followers;
    followers.reserve(queued.runs.size());
    for (size_t index = 0; index < queued.runs.size(); ++index) {
        const QString title = QString("[%1/%2] ").arg(index + 1).arg(queued.runs.size()) + sweep.runs[index].label;
        followers.emplace_back(queued.runs[index], title);
    }
    bool isStopping = false;
    while (true) {
        for (SweepRunFollower& follower : followers) {
            follower.update();
        }
        if (std::ranges::all_of(followers, &SweepRunFollower::isDone)) {
            return;
        }
        if (wasInterrupted() && !isStopping) {
            isStopping = true;
            printError(Cli::tr("Saving and stopping, and cancelling the queued runs. Press Ctrl-C again to leave."));
            makeLauncher().commandAll(queued.runs, Command::Stop);
            std::signal(SIGINT, SIG_DFL);
        }
        std::this_thread::sleep_for(pollInterval);
    }
}

void printSweepProblems(const Sweep& sweep, const QString& file) {
    for (const auto& [problem, label] : sweep.problems) {
        const QString text = describe(problem, file);
        printError(label.isEmpty() ? text : Cli::tr("With %1: %2").arg(label, text));
    }
}

/// Prints the comparison of the sweep's runs, or only their directories after `--detach`. Returns the exit status.
int printSweepResult(const QueuedSweep& queued, bool detached, bool asJson) {
    std::vector<RunDirectory> runs = queued.runs;
    // The user may have deleted some runs meanwhile.
    std::erase_if(runs, [](const RunDirectory& run) { return !RunDirectory::isRun(run.path()); });
    const Comparison comparison = compareRuns(runs);
    if (asJson) {
        QJsonObject json = comparison.toJson();
        json.insert("tag", queued.tag);
        printJson(QJsonDocument(json));
    } else if (detached) {
        for (const RunDirectory& run : runs) {
            printLine(run.path());
        }
    } else {
        printComparison(comparison);
    }
    const auto wentWrong = [](const ListedRun& run) { return run.stage == RunStage::Failed || run.abandoned; };
    return !detached && std::ranges::any_of(comparison.runs, wentWrong) ? exitFailed : exitDone;
}

} // namespace

Action sweepCommand(Arguments& arguments) {
    arguments.describe(Cli::tr(
        "Runs a grid search: queues a run for each combination of values, and compares them. Ctrl-C stops them all."));
    const auto file = arguments.runFile();
    const auto over = arguments.repeated("--over", Cli::tr("A setting and its values; may be repeated"), "KEY=A,B,C");
    const auto policies =
        arguments.flag("--policies", Cli::tr("Also varies the averaging policy over sync, cadence and async"));
    const auto overrides = arguments.overrides();
    const auto detach = arguments.flag(
        "--detach", Cli::tr("Prints the runs' directories and returns, while the runs continue in the background"));
    const auto json = arguments.jsonFlag();
    const auto install = arguments.installFlag();
    return [=] {
        QList<SweepAxis> axes;
        for (const QString& text : *over) {
            axes << SweepAxis::parse(text);
        }
        const RunConfig source = readRunConfig(readRunFile(*file).text, *file);
        const Sweep sweep =
            *policies ? Sweep::overPolicies(source, axes, *overrides) : Sweep::over(source, axes, *overrides);
        printSweepProblems(sweep, *file);
        if (!sweep.isValid()) {
            printError(Cli::tr("Nothing was queued."));
            return exitBadInput;
        }
        catchInterrupts();
        const QueuedSweep queued = queueSweep(makeLauncher(), sweep, *install);
        printError(Cli::tr("Runs queued: %1. To compare them at any time: paceline compare --tag %2")
                       .arg(queued.runs.size())
                       .arg(queued.tag));
        if (!*detach) {
            followSweep(sweep, queued);
        }
        return printSweepResult(queued, *detach, *json);
    };
}

} // namespace paceline

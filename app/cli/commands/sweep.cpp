#include "core/control/sweep.h"

#include "app/cli/commands/compare.h"
#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "app/cli/common/prompt.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

#include <csignal>
#include <thread>

namespace paceline {
namespace {

/// Follows one run of a sweep to its end, and tells of each change of its state on standard error.
class SweptRun {
public:
    SweptRun(const RunDirectory& run, QString title)
        : run_(run), title_(std::move(title)), reader_(run, RunReader::Depth::SupervisorOnly) {}

    bool isDone() {
        if (done_ || !RunDirectory::isRun(run_.path())) {
            return true;
        }
        state_.catchUp(reader_);
        answerFor(run_, state_);
        const Stage stage = state_.stage();
        if (std::exchange(told_, stage) != stage && stage != Stage::Starting) {
            const std::optional<Incident> cause = state_.failure();
            printError(cause ? Cli::tr("%1: failed. %2").arg(title_, wording(cause->located()).trimmed())
                             : Cli::tr("%1: %2").arg(title_, stateText(stageName(stage))));
        }
        if (state_.isAbandoned() && !isOver(stage)) {
            if (++adoptions_ > 3) {
                printError(Cli::tr("The run's supervisor keeps ending. See %1.").arg(run_.path() + "/supervisor.log"));
                return done_ = true;
            }
            ownLauncher().adopt(run_);
        }
        return done_ = isOver(stage) && !run_.isLocked() && !run_.isBeingPatched();
    }

private:
    RunDirectory run_;
    QString title_;
    RunReader reader_;
    RunState state_;
    Stage told_ = Stage::Queued;
    int adoptions_ = 0;
    bool done_ = false;
};

void followSweep(const Sweep& sweep, const QueuedSweep& queued) {
    std::vector<SweptRun> runs;
    runs.reserve(queued.runs.size());
    for (size_t index = 0; index < queued.runs.size(); ++index) {
        runs.emplace_back(queued.runs[index],
                          QString("[%1/%2] ").arg(index + 1).arg(queued.runs.size()) + sweep.runs[index].label);
    }
    for (bool stopping = false; std::ranges::count_if(runs, &SweptRun::isDone) < std::ssize(runs);) {
        if (wasInterrupted() && !std::exchange(stopping, true)) {
            printError(Cli::tr("Saving and stopping, and cancelling the queued runs. Press Ctrl-C again to leave."));
            ownLauncher().commandAll(queued.runs, Command::Stop);
            std::signal(SIGINT, SIG_DFL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(250));
    }
}

} // namespace

Action sweepCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Queues a run for each combination of values, and compares them. Ctrl-C stops them all."));
    const auto file = arguments.runFile();
    const auto over = arguments.repeated("--over", "KEY=A,B,C", Cli::tr("A setting and its values; may be repeated"));
    const auto policies = arguments.flag("--policies", Cli::tr("Compares sync, cadence and async"));
    const auto overrides = arguments.overrides();
    const auto detach = arguments.flag("--detach", Cli::tr("Prints the runs' directories and returns"));
    const auto json = arguments.flag("--json", Cli::tr("Prints JSON"));
    const auto install = arguments.install();
    return [=] {
        QList<SweepAxis> axes;
        std::ranges::transform(*over, std::back_inserter(axes), SweepAxis::parse);
        const RunConfig source = readRunConfig(readRunFile(*file).text, *file);
        const Sweep sweep =
            *policies ? Sweep::overPolicies(source, axes, *overrides) : Sweep::over(source, axes, *overrides);
        for (const auto& [problem, label] : sweep.problems) {
            printError(label.isEmpty() ? describe(problem, *file)
                                       : Cli::tr("With %1: %2").arg(label, describe(problem, *file)));
        }
        if (!sweep.isValid()) {
            printError(Cli::tr("Nothing was queued."));
            return exitBadInput;
        }
        catchInterrupts();
        QueuedSweep queued = queueSweep(ownLauncher(), sweep, *install);
        printError(Cli::tr("Runs queued: %1. To compare them at any time: paceline compare --tag %2")
                       .arg(queued.runs.size())
                       .arg(queued.tag));
        if (!*detach) {
            followSweep(sweep, queued);
        }
        std::erase_if(queued.runs, [](const RunDirectory& run) { return !RunDirectory::isRun(run.path()); });
        const Comparison comparison = compareNow(queued.runs);
        if (*json) {
            QJsonObject all = comparison.toJson();
            all["tag"] = queued.tag;
            printJson(QJsonDocument(all));
        } else if (*detach) {
            std::ranges::for_each(queued.runs, printLine, &RunDirectory::path);
        } else {
            printComparison(comparison);
        }
        const auto wentWrong = [](const ListedRun& run) { return run.stage == Stage::Failed || run.abandoned; };
        return !*detach && std::ranges::any_of(comparison.runs, wentWrong) ? exitFailed : exitDone;
    };
}

} // namespace paceline

#include "app/cli/common/progress.h"

#include "app/cli/common/commands.h"
#include "app/cli/common/prompt.h"
#include "core/control/run_outputs.h"
#include "core/diagnosis/diagnosis.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>

#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

std::atomic<int> interrupts = 0;

class ProgressView {
public:
    explicit ProgressView(const RunData& data) : data_(data) {
        // Earlier attempts are history.
        const RunState& state = data.state();
        const double since = state.request["seconds"].toDouble();
        for (const LogEntry& logEntry : state.eventLog) {
            if (logEntry.seconds >= since) {
                unread_.push_back(logEntry);
            }
        }
        // Of a long one, only what went wrong and the latest.
        constexpr size_t recent = 20;
        std::ranges::stable_sort(unread_, {}, &LogEntry::seconds);
        const double latest = unread_.size() > recent ? unread_[unread_.size() - recent].seconds : since;
        std::erase_if(
            unread_, [&](const LogEntry& one) { return one.seconds < latest && one.weight == LogEntry::Weight::Note; });
        told_ = state.eventLog.size();
    }

    void say(const QString& text) {
        clear();
        printLine(text);
    }

    void clear() {
        if (std::exchange(barShown_, false)) {
            std::cout << "\r\033[K" << std::flush;
        }
    }

    void update() {
        const RunState& state = data_.state();
        unread_.insert(unread_.end(), state.eventLog.begin() + static_cast<ptrdiff_t>(told_), state.eventLog.end());
        told_ = state.eventLog.size();
        std::ranges::stable_sort(unread_, {}, &LogEntry::seconds);
        for (const LogEntry& logEntry : std::exchange(unread_, {})) {
            if (logEntry.weight != LogEntry::Weight::Error) {
                say(wording(logEntry.message) + (logEntry.detail.isEmpty() ? "" : "\n" + indented(logEntry.detail)));
            }
        }
        if (state.stage() != Stage::Running || state.step == 0) {
            return;
        }
        if (const int columns = terminalColumns(); columns > 0) {
            drawBar(columns);
        } else if (nextLine_.hasExpired()) {
            printLine(progressText(data_));
            nextLine_ = QDeadlineTimer(5s);
        }
    }

private:
    void drawBar(int columns) {
        const double done = Summary(data_).fractionDone;
        const QString text = QString(" %1 %2").arg(percentText(done), progressText(data_));
        const int width = std::clamp(columns - 80, 8, 30);
        const auto filled = static_cast<int>(done * width);
        QString line = data_.state().totalSteps > 0 ? QString(filled, u'█') + QString(width - filled, u'░') + text
                                                    : progressText(data_);
        while (columnsOf(line) >= columns) {
            line.chop(1);
        }
        std::cout << "\r" << line.toStdString() << "\033[K" << std::flush;
        barShown_ = true;
    }

    const RunData& data_;
    std::vector<LogEntry> unread_;
    size_t told_ = 0;
    bool barShown_ = false;
    QDeadlineTimer nextLine_{0};
};

/// The cause of a failure with the end of its rank's log, on standard error.
void printFailure(const RunData& data) {
    if (const std::optional<Incident> cause = data.state().failure()) {
        if (!cause->log.trimmed().isEmpty()) {
            printError(Cli::tr("The end of rank %1's log:").arg(cause->rank.value_or(0)));
            printError(indented(cause->log));
        }
        printError(Cli::tr("The run failed. %1").arg(wording(cause->located()).trimmed()));
    }
}

void printOutcome(const RunData& data) {
    const Summary summary(data);
    if (summary.averageSamplesPerSecond) {
        printLine(Cli::tr("Trained on %1 samples in %2, at %3 samples/s")
                      .arg(countText(data.state().samples), durationText(data.state().trainSeconds),
                           countText(summary.averageSamplesPerSecond)));
    }
    printDiagnosis(data);
    printFailure(data);
    printKeptWeights(data);
    const Stage stage = data.state().stage();
    const std::optional<Incident> cause = data.state().failure();
    const bool wouldBeRefused = cause && cause->kind == "data_changed"; // Its own message says how to go on.
    const bool failedWithWeights = stage == Stage::Failed && !keptWeights(data.directory()).empty();
    if (stage == Stage::Stopped || (failedWithWeights && !wouldBeRefused)) {
        printLine(Cli::tr("To go on: paceline resume %1").arg(data.directory().label()));
    }
    printOutputs(data);
}

} // namespace

void catchInterrupts() {
    std::signal(SIGINT, [](int) { ++interrupts; });
    std::signal(SIGTERM, [](int) { interrupts = std::max(1, interrupts.load()); });
}

bool wasInterrupted() {
    return interrupts > 0;
}

QString progressText(const RunData& data) {
    const Summary summary(data);
    QStringList parts = {Cli::tr("step %1").arg(stepsText(data.state().step, data.state().totalSteps)),
                         Cli::tr("loss %1").arg(valueText(summary.loss)),
                         summary.secondsWithoutProgress
                             ? Cli::tr("no progress for %1").arg(durationText(summary.secondsWithoutProgress))
                             : Cli::tr("%1 samples/s").arg(countText(summary.samplesPerSecond))};
    for (const auto& [optimizer, loss] : summary.otherLosses) {
        parts.insert(parts.size() - 1, Cli::tr("loss %2 (optimiser %1)").arg(optimizer).arg(valueText(loss)));
    }
    if (summary.epochs > 0) {
        parts.insert(1, Cli::tr("epoch %1/%2").arg(summary.epoch).arg(summary.epochs));
    }
    if (summary.secondsLeft) {
        parts << Cli::tr("ETA %1").arg(durationText(summary.secondsLeft));
    }
    return parts.join(", ");
}

void printKeptWeights(const RunData& data) {
    const std::vector<KeptWeights> all = keptWeights(data.directory());
    if (all.empty()) {
        return;
    }
    QString text = Cli::tr("Weights are kept of these steps: %1.").arg(stepsOf(all));
    if (const std::optional<BestWeights> best = bestAmong(all, data.state())) {
        const QString metric = QString::fromStdString(bestMetricOf(data.state()).name);
        const qint64 highest = std::ranges::max(all, {}, &KeptWeights::step).step;
        const bool isLast = best->weights.step == highest && best->weights.setAsideIn == 0;
        Message remark =
            isLast ? message("best_weights", "The last has the best %2, %3.")
                   : message("best_weights", "Step %1 has the best %2, %3: export it with --checkpoint best.");
        text += " " + wording(std::move(remark).arg(best->weights.step).arg(metric).arg(valueText(best->value)));
        const RunState& state = data.state();
        const std::optional<BestWeights> recent = bestAmong(validatedSince(state.modulesChangedIn, all, state), state);
        if (recent && evaluationOf(best->weights, state)->attempt < state.modulesChangedIn) {
            text += " " + Cli::tr("That figure is from before the code changed. Since then step %1 is the best, at %2.")
                              .arg(QString::number(recent->weights.step), valueText(recent->value));
        }
    }
    printLine(text);
}

void printOutputs(const RunData& data) {
    for (const Message& line : describeOutputs(data.directory(), data.state())) {
        printLine(wording(line));
    }
}

void printDiagnosis(const RunData& data) {
    const std::vector<Diagnosis> found = diagnose(data);
    if (!found.empty()) {
        printLine(Cli::tr("Diagnosis:"));
    }
    for (const Diagnosis& one : found) {
        printLine("  - " + wording(one.finding));
        printLine("    " + wording(one.remedy));
    }
}

int followRun(const RunDirectory& run, OnInterrupt onInterrupt) {
    RunData data(run);
    RunReader reader(run);
    data.catchUp(reader);
    ProgressView view(data);
    int handled = 0;
    for (int adoptions = 0; run.isBeingPatched() || !isOver(data.state().stage()) || run.isLocked();
         data.catchUp(reader)) {
        view.update();
        answerFor(run, data.state());
        if (interrupts > handled && onInterrupt == OnInterrupt::Leave) {
            view.say(Cli::tr("The run goes on. To stop it: paceline stop %1").arg(run.label()));
            return exitDone;
        }
        if (interrupts > handled) {
            view.say(handled == 0 ? Cli::tr("Saving and stopping. Press Ctrl-C again to stop without saving.")
                                  : Cli::tr("Stopping without saving."));
            ownLauncher().command(run, handled == 0 ? Command::Stop : Command::Kill);
            handled = interrupts;
        }
        if (data.state().isAbandoned() && !isOver(data.state().stage())) {
            if (++adoptions > 3) {
                view.clear();
                printError(Cli::tr("The run's supervisor keeps ending. See %1.").arg(run.path() + "/supervisor.log"));
                return exitFailed;
            }
            ownLauncher().adopt(run);
        }
        std::this_thread::sleep_for(200ms);
    }
    view.update();
    view.clear();
    printOutcome(data);
    const bool lostWork = handled == 1 && data.state().endedUnsaved();
    return data.state().stage() == Stage::Failed || lostWork ? exitFailed : exitDone;
}

int afterLaunch(const RunDirectory& run, bool detach) {
    printLine(detach ? run.path() : Cli::tr("Run directory: %1").arg(run.path()));
    if (detach) {
        const RunState state = RunData::load(run, RunReader::Depth::SupervisorOnly).state();
        for (const LogEntry& logEntry : state.eventLog) {
            if (logEntry.message.code == "files_left_out" && logEntry.seconds >= state.request["seconds"].toDouble()) {
                printError(wording(logEntry.message));
            }
        }
        answerLogins(run);
    }
    return detach ? exitDone : followRun(run, OnInterrupt::StopRun);
}

} // namespace paceline

#pragma once

#include "core/recording/journal_file.h"
#include "core/runs/directory/run_directory.h"
#include "core/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>
#include <cmath>
#include <random>

namespace paceline {

/// Writes the directory of a finished run of any size, for tests and benchmarks of the window, reports and exports.
///
/// Nothing is trained: the metrics are seeded noise, as if from Local SGD on one host. The loss and the speed of rank 1
/// each have one spike, so that a test can check that no zoom level loses it. The events have only the keys that
/// viewers need, so they also show that viewers cope without the others.
struct GeneratedRun {
    int ranks = 64;
    int64_t steps = 1'000'000;
    int64_t rounds = 22'000;     ///< In each round, every rank records a point of five metrics.
    int64_t timedRounds = 2'605; ///< So many rounds, spread evenly over the run, also give each rank six spans.
    /// Writes as the engine does, which is slower to read: a frame for each point, and each rank's progress each round.
    bool frameForEachPoint = false;
    bool gpus = false; ///< The ranks are on GPUs, and the host reports the load of rank 1's.
    /// One loss is NaN, a hot patch changes a setting, the last rank is lost for a tenth of the run, and rank 2 logs a
    /// metric that the others don't.
    bool hasIncidents = false;

    static constexpr double stepSeconds = 0.01;
    static constexpr int64_t batch = 32; ///< The batch size of each rank.
    static constexpr double lossSpike = 9;
    static constexpr double speedSpike = 9000;

    /// The last step of a round. Rounds count from 1.
    [[nodiscard]] int64_t stepOf(int64_t round) const { return steps * round / rounds; }
    [[nodiscard]] int64_t spikeStep() const { return stepOf(rounds * 5 / 8); }
    /// The time on the run's clock at which a step ends. Training begins after two seconds.
    [[nodiscard]] static double secondsAt(int64_t step) { return 2 + stepSeconds * static_cast<double>(step); }

    [[nodiscard]] RunDirectory write(const QString& path) const {
        RunDirectory run = RunDirectory::create(path, "generated", {});
        std::filesystem::create_directories(toPath(run.attempt(1)));
        writeSupervisorJournal(run);
        for (int rank = 0; rank < ranks; ++rank) {
            writeRankJournal(run, rank);
        }
        writeHostJournal(run);
        return run;
    }

private:
    /// Random factors from 0.9 to 1.1. Each rank has its own sequence.
    class Noise {
    public:
        explicit Noise(int rank) : engine_(static_cast<unsigned>(rank)) {}
        double next() { return std::uniform_real_distribution(0.9, 1.1)(engine_); }

    private:
        std::mt19937 engine_;
    };

    static void addEvent(Records& records, const char* type, double seconds, QJsonObject fields) {
        fields.insert("type", type);
        fields.insert("seconds", seconds);
        records.events.push_back(QJsonDocument(fields).toJson(QJsonDocument::Compact).toStdString());
    }

    /// QJsonValue has no constructor for int64_t.
    static QJsonValue integer(int64_t value) { return static_cast<qint64>(value); }

    static void addPoint(Records& records, const char* metric, int rank, int64_t step, double value) {
        auto series = std::ranges::find_if(
            records.batches, [&](const PointBatch& known) { return known.rank == rank && known.metric == metric; });
        if (series == records.batches.end()) {
            series = records.batches.insert(series, {.metric = metric, .rank = rank});
        }
        series->points.push_back({.step = step, .seconds = secondsAt(step), .value = value});
    }

    [[nodiscard]] int64_t globalBatch() const { return batch * ranks; }
    [[nodiscard]] int64_t lastRoundBeforeRankLoss() const { return rounds / 5; }

    [[nodiscard]] bool isAway(int rank, int64_t round) const {
        return hasIncidents && rank == ranks - 1 && round > lastRoundBeforeRankLoss() && round <= rounds * 3 / 10;
    }

    void writeSupervisorJournal(const RunDirectory& run) const {
        QJsonArray rankLayouts;
        for (int rank = 0; rank < ranks; ++rank) {
            rankLayouts.append(QJsonObject{{"host_index", 0},
                                           {"host", "generated"},
                                           {"device", gpus ? QString("cuda:%1").arg(rank) : "cpu"},
                                           {"device_name", "none"}});
        }
        const QJsonObject layout = {{"ranks", rankLayouts}, {"global_batch", integer(globalBatch())}};
        const QJsonObject host = {{"name", "generated"}};
        const QJsonObject ddp = {{"policy", "cadence"}, {"divergence_threshold", 0.05}, {"overhead_target", 0.05}};
        Records records;
        addEvent(records, "attempt", 0, {{"number", 1}, {"settings", QJsonObject{{"ddp", ddp}}}});
        addEvent(records, "launch", 1, {{"layout", layout}, {"hosts", QJsonArray{host}}});
        addEvent(records, "state", secondsAt(0), {{"state", "running"}});
        if (hasIncidents) {
            addEvent(records, "lost", secondsAt(stepOf(lastRoundBeforeRankLoss())) + 0.001, {{"rank", ranks - 1}});
            addEvent(records, "revived", secondsAt(steps / 4), {{"rank", ranks - 1}, {"life", 1}});
        }
        addEvent(records, "state", secondsAt(steps), {{"state", "finished"}, {"step", integer(steps)}});
        JournalAppender(toPath(run.journal())).append(records);
    }

    void writeHostJournal(const RunDirectory& run) const {
        // It leaves out the power, which some GPUs don't report.
        const QJsonObject gpuOfRank1 = {
            {"index", 1}, {"use", 0.75}, {"memory", 2e9}, {"memory_total", 8e9}, {"temperature", 60}};
        Records records;
        for (int64_t second = 1; static_cast<double>(second) < secondsAt(steps); ++second) {
            QJsonObject load = {{"cpu", 0.5 + 0.1 * std::sin(second)}, {"memory", 8e9}, {"network", 1e6}};
            if (gpus) {
                load.insert("gpus", QJsonArray{gpuOfRank1});
            }
            addEvent(records, "load", static_cast<double>(second), load);
        }
        JournalAppender(toPath(run.hostFile(1, 0, "journal"))).append(records);
    }

    void addWholeRunPoints(Records& records, int64_t round, Noise& noise) const {
        for (int64_t step = stepOf(round - 1) + 1; step <= stepOf(round); ++step) {
            const double fractionDone = static_cast<double>(step) / static_cast<double>(steps);
            double loss = (0.3 + 2 * std::exp(-8 * fractionDone)) * noise.next();
            if (step == spikeStep()) {
                loss = lossSpike;
            } else if (hasIncidents && step == steps / 2) {
                loss = qQNaN();
            }
            addPoint(records, "loss", wholeRun, step, loss);
            addPoint(records, "lr", wholeRun, step, 0.1 * (1 - fractionDone));
            addPoint(records, "grad_norm", wholeRun, step, noise.next());
        }
        const double speed = static_cast<double>(globalBatch()) / stepSeconds * noise.next();
        addPoint(records, "samples_per_second", wholeRun, stepOf(round), speed);
        addPoint(records, "divergence", wholeRun, stepOf(round), 0.011 * noise.next());
    }

    /// Adds a checkpoint after each quarter of the run, and the hot patch after four fifths of it.
    void addWholeRunEvents(Records& records, int64_t round) const {
        const int64_t step = stepOf(round);
        if (round % (rounds / 4) == 0) {
            addEvent(records, "checkpoint", secondsAt(step), {{"step", integer(step)}});
        }
        if (hasIncidents && round == rounds * 4 / 5) {
            const QString patch = R"({"changes": ["training.lr=0.01"], "settings": {"ddp": {"policy": "cadence",
                                      "divergence_threshold": 0.05}}})";
            addEvent(records, "patched", secondsAt(step),
                     {{"number", 1}, {"step", integer(step)}, {"taken", true}, {"patch", patch}});
        }
    }

    /// Higher ranks are faster: the speeds reach from 0.8 to 1.2 times the mean.
    void addRankPoints(Records& records, int rank, int64_t round, Noise& noise) const {
        const int64_t step = stepOf(round);
        const double speed = batch / stepSeconds * (0.8 + 0.4 * rank / ranks) * noise.next();
        if (isAway(rank, round)) {
            return;
        }
        addPoint(records, "samples_per_second", rank, step, rank == 1 && step == spikeStep() ? speedSpike : speed);
        addPoint(records, "solo_samples_per_second", rank, step, 1.15 * speed);
        addPoint(records, "share", rank, step, speed * stepSeconds / static_cast<double>(globalBatch()));
        addPoint(records, hasIncidents && rank == 2 ? "own" : "waiting", rank, step, 0.1 * noise.next());
        addPoint(records, "divergence", rank, step, 0.01 * noise.next());
    }

    /// Fills one timed round with spans. Timed rounds count from 0.
    void addSpans(Records& records, int64_t timedRound, Noise& noise) const {
        const int64_t step = steps * timedRound / timedRounds;
        const double roundSeconds = secondsAt(steps * (timedRound + 1) / timedRounds) - secondsAt(step);
        double start = secondsAt(step);
        const auto addSpan = [&](SpanKind kind, double fraction) {
            records.spans.push_back({.start = start,
                                     .duration = static_cast<float>(fraction * roundSeconds),
                                     .step = static_cast<uint32_t>(step + 1),
                                     .kind = kind});
            start += fraction * roundSeconds;
        };
        const double forward = 0.3 * noise.next();
        addSpan(SpanKind::Data, 0.05);
        addSpan(SpanKind::Forward, forward);
        addSpan(SpanKind::Backward, 0.45);
        addSpan(SpanKind::Optimizer, 0.05);
        addSpan(SpanKind::Wait, 0.4 - forward);
        addSpan(SpanKind::Transfer, 0.05);
    }

    void addProgress(Records& records, int64_t step) const {
        addEvent(records, "progress", secondsAt(step),
                 {{"step", integer(step)},
                  {"samples", integer(step * globalBatch())},
                  {"own_samples", integer(step * batch)},
                  {"train_seconds", secondsAt(step) - secondsAt(0)}});
    }

    void writeRankJournal(const RunDirectory& run, int rank) const {
        constexpr int64_t roundsPerFrame = 100;
        const bool isLeader = rank == 0;
        const JournalAppender journal(toPath(run.rankFile(1, rank, "journal")));
        Noise noise(rank);
        Records records;
        addEvent(records, "ready", secondsAt(0), {{"step", 0}, {"samples", 0}, {"total_steps", integer(steps)}});
        int64_t timedRound = 0;
        for (int64_t round = 1; round <= rounds; ++round) {
            addRankPoints(records, rank, round, noise);
            while (timedRound < timedRounds * round / rounds) {
                addSpans(records, timedRound, noise);
                ++timedRound;
            }
            if (isLeader) {
                addWholeRunPoints(records, round, noise);
                addWholeRunEvents(records, round);
            }
            if (isLeader || frameForEachPoint || round == rounds) {
                addProgress(records, stepOf(round));
            }
            if (frameForEachPoint || round % roundsPerFrame == 0) {
                journal.append(records);
                records = {};
            }
        }
        addEvent(records, "ended", secondsAt(steps), {{"finished", true}});
        journal.append(records);
    }
};

} // namespace paceline

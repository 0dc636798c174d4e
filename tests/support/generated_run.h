#pragma once

#include "core/recording/journal_file.h"
#include "core/runs/directory/run_directory.h"
#include "core/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <cmath>
#include <random>

namespace paceline {

/// Writes a finished run of any size from seeded noise, for tests and benchmarks of the window. Nothing was trained.
struct GeneratedRun {
    int ranks = 64;
    int64_t steps = 1'000'000;
    int64_t rounds = 22'000;     ///< Each gives five points for each rank.
    int64_t timedRounds = 2'605; ///< Of those, how many give six spans for each rank, evenly over the run.
    /// As the engine writes: a frame for each of a rank's points, and an event from each rank for each round.
    bool frameForEachPoint = false;
    bool gpus = false;
    /// A loss is NaN, a setting changes, the last rank is away for a tenth of the run, and rank 2 logs a metric.
    bool troubled = false;

    static constexpr double stepSeconds = 0.01;
    static constexpr int64_t batch = 32;
    static constexpr double lossSpike = 9;
    static constexpr double speedSpike = 9000; ///< Rank 1's.

    [[nodiscard]] int64_t stepOf(int64_t round) const { return steps * round / rounds; }
    [[nodiscard]] int64_t spikeStep() const { return stepOf(rounds * 5 / 8); }
    [[nodiscard]] static double secondsAt(int64_t step) { return 2 + stepSeconds * static_cast<double>(step); }

    [[nodiscard]] RunDirectory write(const QString& path) const {
        RunDirectory run = RunDirectory::create(path, "generated", {});
        std::filesystem::create_directories(toPath(run.attempt(1)));
        writeSupervisor(run);
        for (int rank = 0; rank < ranks; ++rank) {
            writeRank(run, rank);
        }
        writeHost(run);
        return run;
    }

private:
    static std::string event(const char* type, double seconds, QJsonObject fields = {}) {
        fields["type"] = type;
        fields["seconds"] = seconds;
        return QJsonDocument(fields).toJson(QJsonDocument::Compact).toStdString();
    }
    static QJsonValue count(int64_t value) { return static_cast<qint64>(value); }

    void writeSupervisor(const RunDirectory& run) const {
        QJsonArray layout;
        for (int rank = 0; rank < ranks; ++rank) {
            layout.append(QJsonObject{{"host_index", 0},
                                      {"host", "generated"},
                                      {"device", gpus ? QString("cuda:%1").arg(rank) : "cpu"},
                                      {"device_name", "none"}});
        }
        const QJsonObject ddp = {{"policy", "cadence"}, {"divergence_threshold", 0.05}, {"overhead_target", 0.05}};
        Records records;
        records.events = {event("attempt", 0, {{"number", 1}, {"settings", QJsonObject{{"ddp", ddp}}}}),
                          event("launch", 1,
                                {{"layout", QJsonObject{{"ranks", layout}, {"global_batch", count(batch * ranks)}}},
                                 {"hosts", QJsonArray{QJsonObject{{"name", "generated"}}}}})};
        records.events.push_back(event("state", secondsAt(0), {{"state", "running"}}));
        if (troubled) {
            records.events.push_back(event("lost", secondsAt(stepOf(rounds / 5)) + 0.001, {{"rank", ranks - 1}}));
            records.events.push_back(event("revived", secondsAt(steps / 4), {{"rank", ranks - 1}, {"life", 1}}));
        }
        records.events.push_back(event("state", secondsAt(steps), {{"state", "finished"}, {"step", count(steps)}}));
        JournalAppender(toPath(run.journal())).append(records);
    }

    void writeHost(const RunDirectory& run) const {
        Records records;
        for (int64_t second = 1; static_cast<double>(second) < secondsAt(steps); ++second) {
            QJsonObject load = {{"cpu", 0.5 + 0.1 * std::sin(second)}, {"memory", 8e9}, {"network", 1e6}};
            if (gpus) { // Rank 1's, which doesn't tell its power.
                load["gpus"] = QJsonArray{QJsonObject{
                    {"index", 1}, {"use", 0.75}, {"memory", 2e9}, {"memory_total", 8e9}, {"temperature", 60}}};
            }
            records.events.push_back(event("load", static_cast<double>(second), load));
        }
        JournalAppender(toPath(run.hostFile(1, 0, "journal"))).append(records);
    }

    void add(Records& records, const char* metric, int rank, int64_t step, double value) const {
        auto found = std::ranges::find_if(
            records.batches, [&](const PointBatch& known) { return known.rank == rank && known.metric == metric; });
        if (found == records.batches.end()) {
            found = records.batches.insert(found, {metric, rank, {}});
        }
        found->points.push_back({step, secondsAt(step), value});
    }

    template <typename Noise>
    void addWholeRun(Records& records, int64_t round, const Noise& noise) const {
        for (int64_t step = stepOf(round - 1) + 1; step <= stepOf(round); ++step) {
            const double done = static_cast<double>(step) / static_cast<double>(steps);
            const double loss = (0.3 + 2 * std::exp(-8 * done)) * noise();
            add(records, "loss", wholeRun, step,
                step == spikeStep()             ? lossSpike
                : troubled && step == steps / 2 ? qQNaN()
                                                : loss);
            add(records, "lr", wholeRun, step, 0.1 * (1 - done));
            add(records, "grad_norm", wholeRun, step, noise());
        }
        add(records, "samples_per_second", wholeRun, stepOf(round),
            static_cast<double>(batch * ranks) / stepSeconds * noise());
        add(records, "divergence", wholeRun, stepOf(round), 0.011 * noise());
        const QJsonValue step = count(stepOf(round));
        if (round % (rounds / 4) == 0) {
            records.events.push_back(event("checkpoint", secondsAt(stepOf(round)), {{"step", step}}));
        }
        if (troubled && round == rounds * 4 / 5) {
            const QString patch = R"({"changes": ["training.lr=0.01"], "settings": {"ddp": {"policy": "cadence",
                                      "divergence_threshold": 0.05}}})";
            records.events.push_back(event("patched", secondsAt(stepOf(round)),
                                           {{"number", 1}, {"step", step}, {"taken", true}, {"patch", patch}}));
        }
    }

    void addSpans(Records& records, int64_t timed, double noise) const {
        const int64_t step = steps * timed / timedRounds;
        const double length = secondsAt(steps * (timed + 1) / timedRounds) - secondsAt(step);
        const double forward = 0.3 * noise;
        double start = secondsAt(step);
        for (uint8_t kind = 0; const double share : {0.05, forward, 0.45, 0.05, 0.4 - forward, 0.05}) {
            records.spans.push_back({start, static_cast<float>(share * length), static_cast<uint32_t>(step + 1),
                                     static_cast<SpanKind>(kind++)});
            start += share * length;
        }
    }

    void writeRank(const RunDirectory& run, int rank) const {
        constexpr int64_t roundsInFrame = 100;
        std::mt19937 seeded(static_cast<unsigned>(rank));
        const auto noise = [&] { return std::uniform_real_distribution(0.9, 1.1)(seeded); };
        const JournalAppender journal(toPath(run.rankFile(1, rank, "journal")));
        Records records;
        records.events = {event("ready", secondsAt(0), {{"step", 0}, {"samples", 0}, {"total_steps", count(steps)}})};
        for (int64_t round = 1, timed = 0; round <= rounds; ++round) {
            const int64_t step = stepOf(round);
            const double speed = batch / stepSeconds * (0.8 + 0.4 * rank / ranks) * noise();
            if (!troubled || rank + 1 < ranks || round <= rounds / 5 || round > rounds * 3 / 10) {
                add(records, "samples_per_second", rank, step, rank == 1 && step == spikeStep() ? speedSpike : speed);
                add(records, "solo_samples_per_second", rank, step, 1.15 * speed);
                add(records, "share", rank, step, speed * stepSeconds / static_cast<double>(batch * ranks));
                add(records, troubled && rank == 2 ? "own" : "waiting", rank, step, 0.1 * noise());
                add(records, "divergence", rank, step, 0.01 * noise());
            }
            for (; timed < timedRounds * round / rounds; ++timed) {
                addSpans(records, timed, noise());
            }
            if (rank == 0) {
                addWholeRun(records, round, noise);
            }
            if (rank == 0 || frameForEachPoint || round == rounds) {
                records.events.push_back(event("progress", secondsAt(step),
                                               {{"step", count(step)},
                                                {"samples", count(step * batch * ranks)},
                                                {"own_samples", count(step * batch)},
                                                {"train_seconds", secondsAt(step) - secondsAt(0)}}));
            }
            if (frameForEachPoint || round % roundsInFrame == 0) {
                journal.append(std::exchange(records, {}));
            }
        }
        records.events.push_back(event("ended", secondsAt(steps), {{"finished", true}}));
        journal.append(records);
    }
};

} // namespace paceline

#pragma once

#include "core/diagnosis/diagnosis.h"
#include "core/support/files.h"
#include "core/support/settings_json.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

#include <cmath>

namespace paceline {

/// Where the ranks of a SyntheticRun run. Its hosts are called a, b, c and so on, and each has eight cores.
struct SyntheticCluster {
    int ranksPerHost = 1;
    Backend backend = Backend::Gloo;
    bool isModelParallel = false; ///< Ranks 0 and 1 form one replica.
};

/// Simulates a run in memory, for tests of the diagnosis. No process is started, and nothing is trained.
///
/// A test plants a fault by changing the public members, such as one rank's `costs`. It then calls train(), which feeds
/// `data` with the metrics, spans and events that real ranks would have recorded.
class SyntheticRun {
    QTemporaryDir folder_; // It comes first, because `data` is initialised with it.

public:
    /// The seconds that one sample takes on a rank.
    struct Costs {
        double computing = 0.004;
        double loading = 0.0001;
        double withoutCore = 0;               ///< Waiting for a core that other processes have taken.
        std::optional<double> relayBusy = {}; ///< The fraction of the time in which its host's relay is busy.

        [[nodiscard]] double samplesPerSecond() const { return 1 / (computing + loading + withoutCore); }
    };

    /// By default the run trains a Python workload under `sync`. `changedSettings` is a JSON object that changes that.
    /// Its keys are dotted paths, such as ddp.policy.
    explicit SyntheticRun(int ranks, const QByteArray& changedSettings = "{}", const SyntheticCluster& cluster = {})
        : costs(static_cast<size_t>(ranks)), settings_(makeSettings(changedSettings)), cluster_(cluster),
          coreWaitSeconds_(costs.size()) {
        beginAttempt(0);
    }

    /// Launches the ranks again, as a resume from `firstStep` would.
    void beginAttempt(qint64 firstStep) {
        step = firstStep;
        ++attempt_;
        addSupervisorEvent(AttemptEvent{.number = attempt_, .settings = settings_});
        addSupervisorEvent(makeLaunchEvent());
        addSupervisorEvent(StageEvent{.stage = RunStage::Running});
        for (int rank = 0; rank < rankCount(); ++rank) {
            addRankEvent(rank, LoadedEvent{});
            addRankEvent(rank, ReadyEvent{.step = step, .totalSteps = 100'000'000});
        }
    }

    void addSupervisorEvent(const auto& body) {
        const JournalUpdate journal{.supervisorEvents = {SupervisorEvent{.seconds = seconds, .body = body}}};
        data.apply({.journals = {journal}, .supervised = true});
    }

    void addRankEvent(int rank, const auto& body) {
        JournalUpdate journal{.source = JournalSource::Rank, .attempt = attempt_, .index = rank};
        journal.rankEvents.push_back({.seconds = seconds, .body = body});
        data.apply({.journals = {journal}, .supervised = true});
    }

    void addIncident(const QString& kind, std::optional<int> rank, const Message& text, bool fatal = false) {
        const QString host = rank ? hostName(*rank) : QString();
        addSupervisorEvent(IncidentEvent{.kind = kind, .rank = rank, .host = host, .message = text, .fatal = fatal});
    }

    /// Moves the run's clock on, without any training.
    void wait(double waitSeconds) {
        seconds += waitSeconds;
        addSupervisorEvent(UnknownEvent{});
    }

    void end(RunStage stage = RunStage::Finished) { addSupervisorEvent(StageEvent{.stage = stage}); }

    /// Simulates some steps. The ranks report after each, and each rank's time for a step varies by up to a tenth.
    void train(int steps) {
        // Each rank's journal is at the rank's index. The journals of the hosts follow.
        std::vector<JournalUpdate> journals;
        for (const JournalSource source : {JournalSource::Rank, JournalSource::Host}) {
            for (int rank = 0; rank < rankCount(); ++rank) {
                journals.push_back({.source = source, .attempt = attempt_, .index = rank});
            }
        }
        for (int count = 0; count < steps; ++count) {
            simulateStep(journals);
        }
        journals.front().rankEvents.push_back(
            {.seconds = seconds, .body = ProgressEvent{.step = step, .samples = step * globalBatch()}});
        data.apply({.journals = std::move(journals), .supervised = true});
    }

    /// Sums up all diagnoses in one line, such as "straggler/slower_device 1 ddp.progressive=true". Each has its kind
    /// and cause, and then its rank, its proposed setting and the word "past", where those apply.
    [[nodiscard]] QString findings() const {
        QStringList summaries;
        for (const Diagnosis& diagnosis : diagnose(data)) {
            QString summary = diagnosis.kind + "/" + diagnosis.cause;
            if (diagnosis.rank) {
                summary += " " + QString::number(*diagnosis.rank);
            }
            if (!diagnosis.setting.isEmpty()) {
                summary += " " + diagnosis.setting + "=" + diagnosis.value;
            }
            if (diagnosis.past) {
                summary += " past";
            }
            summaries << summary;
        }
        return summaries.join("; ");
    }

    RunData data{RunDirectory::create(folder_.filePath("synthetic"), "synthetic", {})};
    Chance chance;
    qint64 step = 0;
    double seconds = 0; ///< The run's clock.

    // These decide what the following steps record.
    std::vector<Costs> costs; ///< By rank.
    double allReduceSeconds = 0.005;
    double localSteps = 10;
    double divergence = 0;
    std::function<double(qint64)> loss = [](qint64 atStep) { return 0.3 + 2 / std::sqrt(static_cast<double>(atStep)); };

private:
    /// The times of one step. All ranks work, wait for the slowest, and then all-reduce.
    struct StepTimes {
        double start = 0;       ///< On the run's clock.
        double longestWork = 0; ///< The seconds until the slowest rank is done.
        double total = 0;       ///< The seconds until the all-reduce is done.
    };

    static Settings makeSettings(const QByteArray& changedSettings) {
        QJsonObject json = jsonOf(R"({
            "workload": {"runtime": {"workload_factory": "a:b"}},
            "training": {"lr": 0.1},
            "ddp": {"policy": "sync", "anchor": "auto", "max_anchor": 200, "divergence_threshold": 0.05}})");
        const QJsonObject changes = jsonOf(changedSettings);
        for (const QString& key : changes.keys()) {
            setValueAt(json, key, changes[key]);
        }
        return settingsFromJson(json);
    }

    static QString hostName(int hostIndex) { return QChar('a' + hostIndex); }

    [[nodiscard]] int rankCount() const { return static_cast<int>(costs.size()); }
    [[nodiscard]] qint64 globalBatch() const { return qint64{64} * rankCount(); }
    [[nodiscard]] bool rebalances() const {
        const bool isProgressive = settings_.ddp.progressive.value_or(settings_.policyTraits().usesLocalSteps);
        return isProgressive && settings_.ddp.partitionRatios.empty();
    }

    [[nodiscard]] LaunchEvent makeLaunchEvent() const {
        LaunchEvent launch{.layout = {.backend = cluster_.backend,
                                      .rebalancing = rebalances() ? Rebalancing::Always : Rebalancing::Never,
                                      .globalBatch = globalBatch()}};
        if (cluster_.isModelParallel) {
            launch.layout.modelParallel = ParallelSpec{.replicas = {{0, 1}}};
        }
        for (int rank = 0; rank < rankCount(); ++rank) {
            const int host = rank / cluster_.ranksPerHost;
            launch.layout.ranks.push_back({.rank = rank, .hostIndex = host, .host = hostName(host), .device = "cpu"});
            launch.hosts.emplace_back().cores = {0, 1, 2, 3, 4, 5, 6, 7};
        }
        return launch;
    }

    /// Each rank's fraction of the global batch. With rebalancing, it is proportional to the rank's speed.
    [[nodiscard]] std::vector<double> shares() const {
        std::vector<double> weights;
        double totalWeight = 0;
        for (const Costs& rankCosts : costs) {
            weights.push_back(rebalances() ? rankCosts.samplesPerSecond() : 1);
            totalWeight += weights.back();
        }
        for (double& weight : weights) {
            weight /= totalWeight;
        }
        return weights;
    }

    void addPoint(JournalUpdate& journal, const char* metric, int rank, double value) const {
        const Point point{.step = step, .seconds = seconds, .value = value};
        journal.batches.push_back({.metric = metric, .rank = rank, .points = {point}});
    }

    void recordRankStep(JournalUpdate& journal, double share, double workSeconds, const StepTimes& times) const {
        const int rank = journal.index;
        const double samples = static_cast<double>(globalBatch()) * share;
        addPoint(journal, "samples_per_second", rank, samples / times.total);
        addPoint(journal, "solo_samples_per_second", rank, samples / workSeconds);
        addPoint(journal, "waiting", rank, (times.longestWork - workSeconds) / times.total);
        addPoint(journal, "share", rank, share);

        const auto addSpan = [&](SpanKind kind, double from, double to) {
            journal.spans.push_back({.start = times.start + from,
                                     .duration = static_cast<float>(to - from),
                                     .step = static_cast<uint32_t>(step),
                                     .kind = kind});
        };
        const Costs& rankCosts = costs[static_cast<size_t>(rank)];
        const double loadingSeconds = workSeconds * rankCosts.loading * rankCosts.samplesPerSecond();
        addSpan(SpanKind::Data, 0, loadingSeconds);
        addSpan(SpanKind::Forward, loadingSeconds, workSeconds);
        addSpan(SpanKind::Wait, workSeconds, times.longestWork);
        addSpan(SpanKind::Transfer, times.longestWork, times.total);
    }

    /// A host reports once a second for how long its rank has waited for a core so far, and how busy its relay is.
    void recordCoreWait(JournalUpdate& hostJournal, size_t rank, double workSeconds, const StepTimes& times) {
        coreWaitSeconds_[rank] += workSeconds * costs[rank].withoutCore * costs[rank].samplesPerSecond();
        const bool isNewSecond = std::floor(seconds) > std::floor(times.start);
        if ((coreWaitSeconds_[rank] > 0 || costs[rank].relayBusy) && isNewSecond) {
            const LoadEvent load{.coreWaitSeconds = {{static_cast<int>(rank), coreWaitSeconds_[rank]}},
                                 .relayBusy = costs[rank].relayBusy};
            hostJournal.hostEvents.push_back({.seconds = seconds, .body = load});
        }
    }

    void simulateStep(std::vector<JournalUpdate>& journals) {
        const auto samples = static_cast<double>(globalBatch());
        const std::vector<double> shareByRank = shares();
        std::vector<double> workSeconds;
        for (size_t rank = 0; rank < costs.size(); ++rank) {
            const double jitter = 0.9 + 0.2 * chance.unit();
            workSeconds.push_back(samples * shareByRank[rank] / costs[rank].samplesPerSecond() * jitter);
        }
        const double longestWork = std::ranges::max(workSeconds);
        const StepTimes times{.start = seconds, .longestWork = longestWork, .total = longestWork + allReduceSeconds};
        seconds += times.total;
        ++step;

        for (size_t rank = 0; rank < costs.size(); ++rank) {
            recordRankStep(journals[rank], shareByRank[rank], workSeconds[rank], times);
            recordCoreWait(journals[costs.size() + rank], rank, workSeconds[rank], times);
        }
        JournalUpdate& leader = journals.front();
        addPoint(leader, "samples_per_second", wholeRun, samples / times.total);
        addPoint(leader, "overhead", wholeRun, allReduceSeconds / longestWork);
        addPoint(leader, "divergence", wholeRun, divergence);
        addPoint(leader, "loss", wholeRun, loss(step));
        if (settings_.policyTraits().usesLocalSteps) {
            addPoint(leader, "anchor", wholeRun, localSteps);
        }
    }

    Settings settings_;
    SyntheticCluster cluster_;
    std::vector<double> coreWaitSeconds_; ///< By rank, the total so far.
    int attempt_ = 0;
};

} // namespace paceline

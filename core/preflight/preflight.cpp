#include "core/preflight/preflight.h"

#include "core/control/attempt_request.h"
#include "core/control/forwarded_variables.h"
#include "core/runfile/validation/planning.h"
#include "core/snapshot/snapshot.h"
#include "core/supervisor/supervisor.h"
#include "core/support/files.h"

#include <QTemporaryDir>

#include <algorithm>
#include <future>

namespace paceline {
namespace {

/// Passes an entry of the trial's event log on to `options.onActivity`, unless it would mislead the user. Warnings and
/// errors are left for the findings.
void reportTrialActivity(const LogEntry& entry, const RunState& state, const Preflight::Options& options) {
    const std::string& code = entry.message.code;
    if (code == "training") {
        // The entry says that training has begun, but the engine only times it, and a script is not run at all.
        if (state.settings().workloadTraits().usesEngine) {
            options.onActivity(state.isModelParallel() ? message("timing", "Timing the workload")
                                                       : message("timing", "Timing the workload under each policy"));
        }
        return;
    }
    const bool isPlanForProfiling = options.profilesLayers && code == "planned";
    if (entry.severity == LogEntry::Severity::Note && code != "ended" && !isPlanForProfiling) {
        options.onActivity(entry.message);
    }
}

/// Runs the trial's supervisor on another thread, and reports its progress on this one until it has ended.
void superviseTrial(const RunDirectory& run, const Preflight::Options& options) {
    constexpr std::chrono::milliseconds reportInterval{100};
    Keyring keyring;
    const auto killIfCancelled = [&] { return options.isCancelled() ? std::optional(Command::Kill) : std::nullopt; };
    std::future<bool> supervising =
        std::async(std::launch::async, [&] { return Supervisor(run, keyring, killIfCancelled, options.ask).run(); });
    RunReader reader(run);
    RunState state;
    size_t reportedEntries = 0;
    while (supervising.wait_for(reportInterval) != std::future_status::ready) {
        state.catchUp(reader);
        for (size_t index = reportedEntries; index < state.eventLog.size(); ++index) {
            reportTrialActivity(state.eventLog[index], state, options);
        }
        reportedEntries = state.eventLog.size();
    }
    supervising.get(); // This rethrows what the supervisor threw.
}

std::vector<CheckedHost> listCheckedHosts(const TrialRecord& record, const Prediction& prediction) {
    const std::vector<HostSpec>& specs = record.data.settings().cluster.hosts;
    std::vector<CheckedHost> hosts;
    for (size_t index = 0; index < specs.size(); ++index) {
        const QString& name = specs[index].name;
        hosts.push_back({.name = name,
                         .facts = record.hosts[index],
                         .address = record.addresses[static_cast<qsizetype>(index)],
                         .manifestHash = record.dataHashes.value(name),
                         .slowsTheRun = prediction.slowingHosts.contains(name)});
    }
    return hosts;
}

std::vector<CheckedRank> listCheckedRanks(const TrialRecord& record) {
    std::vector<CheckedRank> ranks;
    for (const RankState& rank : record.data.state().ranks) {
        CheckedRank checked{.rank = rank.rank, .host = rank.host, .device = rank.device};
        if (record.rankSpeeds.contains(rank.rank)) {
            checked.samplesPerSecond = record.rankSpeeds[rank.rank];
        }
        ranks.push_back(checked);
    }
    return ranks;
}

/// Returns what the trial measured for planning, or null if the ranks have not profiled the layers.
std::shared_ptr<const PlanBasis> measuredPlanBasis(const TrialRecord& record) {
    if (!record.layerProfile) {
        return nullptr;
    }
    const Layout& layout = record.data.state().layout;
    auto basis = std::make_shared<PlanBasis>();
    basis->model = record.layerProfile->model;
    for (const RankLayout& rank : layout.ranks) {
        basis->ranks.append({.host = rank.host, .device = rank.device, .maxBatchSize = rank.maxBatchSize});
    }
    for (const ProfiledDevice& member : record.layerProfile->members) {
        basis->measuredProfiles.push_back(DeviceProfile::fromValues(member.values));
    }
    if (layout.modelParallel) {
        basis->replicas = layout.modelParallel->replicas;
        basis->microBatchSamples = layout.modelParallel->microBatchSamples;
    }
    return basis;
}

Preflight evaluateTrial(const TrialRecord& record, const CodeUpdate& code) {
    const Prediction prediction(record);
    QList<Finding> findings = collectFindings(record, prediction);
    if (code.leftOut) {
        findings.append({.topic = Finding::Topic::Workload, .text = *code.leftOut});
    }
    for (const Message& warning : code.notes) {
        findings.append({.topic = Finding::Topic::Workload, .text = warning, .level = Finding::Level::Warning});
    }
    return {.findings = findings,
            .forecasts = prediction.forecasts,
            .advice = prediction.advice,
            .hosts = listCheckedHosts(record, prediction),
            .ranks = listCheckedRanks(record),
            .links = record.data.state().links(),
            .allReduceTiming = record.allReduceTiming,
            .checkpointTiming = record.checkpointTiming,
            .basis = measuredPlanBasis(record)};
}

} // namespace

Preflight Preflight::run(const RunConfig& config, const Options& options) {
    const QStringList forwarded = namesToForward(config.settings);
    const Snapshot snapshot = planSnapshot(config.settings);
    std::filesystem::create_directories(toPath(dataFolder()));
    const QTemporaryDir folder(dataFolder() + "/check-XXXXXX");
    const RunDirectory run = RunDirectory::create(folder.path() + "/check", config.settings.name, config.path);
    const CodeUpdate code = storeFirstSnapshot(run, snapshot);

    const std::optional<FileDescriptor> lock = run.lock();
    const AttemptOptions trial{.installPackages = options.installPackages,
                               .trial = true,
                               .profilesLayers = options.profilesLayers,
                               .forwarded = forwarded};
    // The snapshot's warnings are not journalled, because they become findings.
    journalAttempt(run, RunState(), config.text, config.settings, trial, {.dataLinks = code.dataLinks});
    superviseTrial(run, options);
    if (options.isCancelled()) {
        throw Cancelled();
    }
    return evaluateTrial(TrialRecord(run), code);
}

bool Preflight::passed() const {
    return std::ranges::count(findings, Finding::Level::Error, &Finding::level) == 0;
}

} // namespace paceline

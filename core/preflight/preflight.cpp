#include "core/preflight/preflight.h"

#include "core/control/forwarded_variables.h"
#include "core/control/launcher.h"
#include "core/preflight/layer_profile_reader.h"
#include "core/snapshot/snapshot.h"
#include "core/supervisor/supervisor.h"
#include "core/support/files.h"

#include <QTemporaryDir>

namespace paceline {
namespace {

using namespace std::chrono_literals;

void superviseTrial(const RunDirectory& run, const Preflight::Options& options) {
    Keyring keyring;
    const auto signalled = [&] { return options.isCancelled() ? std::optional(Command::Kill) : std::nullopt; };
    std::future<bool> supervising =
        std::async(std::launch::async, [&] { return Supervisor(run, keyring, signalled, options.ask).run(); });
    RunReader reader(run);
    RunState state;
    for (size_t told = 0; supervising.wait_for(100ms) != std::future_status::ready;) {
        for (state.catchUp(reader); told < state.eventLog.size(); ++told) {
            const Message& text = state.eventLog[told].message;
            if (text.code == "training" && !state.runsScript()) {
                options.onActivity(state.isModelParallel()
                                       ? message("timing", "Timing the workload")
                                       : message("timing", "Timing the workload under each policy"));
            } else if (state.eventLog[told].weight == LogEntry::Weight::Note && text.code != "ended" &&
                       text.code != "training" && !(options.survey && text.code == "planned")) {
                options.onActivity(text);
            }
        }
    }
    supervising.get();
}

QJsonObject figuresOf(const TrialRecord& record, const Prediction& prediction) {
    QJsonArray hosts;
    for (const QJsonValue entry : valueAt(record.data.settings(), "cluster.hosts").toArray()) {
        const QJsonValue facts = record.hosts.at(hosts.size());
        const QString name = entry["name"].toString();
        QJsonObject host{{"name", name},
                         {"address", record.addresses.at(hosts.size()).toString()},
                         {"manifest_hash", record.dataHashes.value(name)},
                         {"nccl", facts["inspection"]["nccl"].toString()},
                         {"slows_the_run", prediction.slowingHosts.contains(name)}};
        for (const char* key :
             {"python", "torch", "cuda", "gpus", "environments", "free_bytes", "clock_offset", "clock_error"}) {
            host[key] = facts[key].isUndefined() ? QJsonValue() : facts[key];
        }
        std::ranges::for_each(host.keys(), [&](const QString& key) {
            host[key] = host.value(key) == "" ? QJsonValue() : host.value(key);
        });
        hosts << host;
    }
    QJsonArray ranks;
    for (const RankState& rank : record.data.state().ranks) {
        ranks << QJsonObject{
            {"rank", rank.rank},
            {"host", rank.host},
            {"device", rank.device},
            {"samples_per_second", record.speeds.contains(rank.rank) ? record.speeds[rank.rank] : QJsonValue()}};
    }
    const QJsonObject timing = record.timings.value("collective");
    const QJsonObject save = record.timings.value("save");
    return {{"hosts", hosts},
            {"checkpoint",
             save.isEmpty() ? QJsonValue() : QJsonObject{{"bytes", save["bytes"]}, {"seconds", save["train_seconds"]}}},
            {"ranks", ranks},
            {"links", record.links},
            {"collective", timing.isEmpty()
                               ? QJsonValue()
                               : QJsonObject{{"bytes", timing["bytes"]}, {"seconds", timing["train_seconds"]}}}};
}

} // namespace

Preflight Preflight::run(const RunConfig& config, const Options& options) {
    const QStringList forwarded = namesToForward(config.settings);
    const Snapshot snapshot = snapshotFiles(config.settings);
    std::filesystem::create_directories(toPath(dataFolder()));
    const QTemporaryDir folder(dataFolder() + "/check-XXXXXX");
    const RunDirectory run =
        RunDirectory::create(folder.path() + "/check", config.settings["name"].toString(), config.path);
    const CodeUpdate code = takeFirstCode(run, snapshot);
    const std::optional<Descriptor> lock = run.lock();
    journalAttempt(
        run, {}, config.text, config.settings,
        {.installPackages = options.installPackages, .trial = true, .survey = options.survey, .forwarded = forwarded},
        {.changed = {}, .notes = {}, .dataLinks = code.dataLinks});
    superviseTrial(run, options);
    if (options.isCancelled()) {
        throw Cancelled();
    }
    const TrialRecord record(run);
    const Prediction prediction(record);
    QList<Finding> findings = findingsOf(record, prediction);
    if (code.leftOut) {
        findings.append({{}, "workload", *code.leftOut});
    }
    for (const Message& warning : code.notes) {
        findings.append({{}, "workload", warning, Finding::Level::Warning});
    }
    return {findings, prediction.forecasts, prediction.advice, figuresOf(record, prediction), basisOf(record)};
}

bool Preflight::passed() const {
    return std::ranges::count(findings, Finding::Level::Error, &Finding::level) == 0;
}

QJsonObject Preflight::toJson() const {
    QJsonArray checks;
    for (const Finding& finding : findings) {
        checks << QJsonObject{{"host", finding.host.isEmpty() ? QJsonValue() : finding.host},
                              {"topic", finding.topic},
                              {"result", QStringList{"ok", "warning", "failed"}[static_cast<int>(finding.level)]},
                              {"code", QString::fromStdString(finding.text.code)},
                              {"message", QString::fromStdString(finding.text.english())},
                              {"log", finding.log}};
    }
    QJsonObject predictions;
    for (const Forecast& forecast : forecasts) {
        predictions[forecast.name] =
            QJsonObject{{"samples_per_second", forecast.samplesPerSecond},
                        {"anchor", forecast.anchor ? QJsonValue(*forecast.anchor) : QJsonValue()},
                        {"chosen", forecast.chosen}};
    }
    QJsonObject all = figures;
    all["passed"] = passed();
    all["checks"] = checks;
    all["predictions"] = predictions;
    all["advice"] = advice ? QJsonValue(QString::fromStdString(advice->english())) : QJsonValue();
    return all;
}

} // namespace paceline

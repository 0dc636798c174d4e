#include "core/preflight/findings.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QCoreApplication>

namespace paceline {
namespace {

using enum Finding::Level;

constexpr std::array topics = {QT_TRANSLATE_NOOP("Topic", "login"),    QT_TRANSLATE_NOOP("Topic", "pytorch"),
                               QT_TRANSLATE_NOOP("Topic", "packages"), QT_TRANSLATE_NOOP("Topic", "devices"),
                               QT_TRANSLATE_NOOP("Topic", "disk"),     QT_TRANSLATE_NOOP("Topic", "data"),
                               QT_TRANSLATE_NOOP("Topic", "clock"),    QT_TRANSLATE_NOOP("Topic", "network"),
                               QT_TRANSLATE_NOOP("Topic", "workload")};

QString topicOf(const QString& code) {
    static const QList<std::pair<QString, QStringList>> codes = {
        {"login",
         {"unreachable", "login_refused", "link_lost", "no_ssh", "ssh_config", "no_channel", "host_key_unknown",
          "host_key_changed", "host_key_type"}},
        {"pytorch", {"no_python", "no_torch", "old_torch", "torch_differs", "no_compiler", "command_failed"}},
        {"packages", {"packages_missing"}},
        {"devices", {"no_cuda", "no_such_gpu", "no_such_core", "device_busy", "device_failed", "gpu_twice"}},
        {"disk", {"disk_full", "cannot_write", "host_error"}},
        {"data", {"data_missing", "data_differs", "manifest_mismatch", "copy_damaged"}},
        {"network", {"no_address", "bad_address", "partitioned", "stalled", "peer_lost"}}};
    const auto found = std::ranges::find_if(codes, [&](const auto& topic) { return topic.second.contains(code); });
    return found == codes.end() ? "workload" : found->first;
}

QString speedText(double bytesPerSecond) {
    return bytesPerSecond >= 125e6
               ? QString("%L1 Gbit/s").arg(bytesPerSecond * 8e-9, 0, 'f', 1)
               : QString("%L1 Mbit/s").arg(bytesPerSecond * 8e-6, 0, 'f', bytesPerSecond < 1.25e6 ? 1 : 0);
}

class HostFindings {
public:
    HostFindings(const TrialRecord& record, qsizetype index, QList<Finding>& found)
        : record_(record), state_(record.data.state()), settings_(record.data.settings()),
          entry_(valueAt(settings_, "cluster.hosts")[index]), facts_(record.hosts[index]),
          address_(record.addresses.at(index).toString()), name_(entry_["name"].toString()), found_(found) {}

    void addAll(const Prediction& prediction) {
        add("login", (facts_["remote"].toBool() ? message("logged_in", "Logged in to %3: %1, %2 of memory")
                                                : message("logged_in", "This machine: %1, %2 of memory"))
                         .arg(facts_["processor"].toString())
                         .arg(bytesText(facts_["memory"].toDouble()))
                         .arg(entry_["ssh"].toString()));
        addTorch();
        if (const QStringList needed = valueAt(settings_, "workload.runtime.requirements").toVariant().toStringList();
            !needed.isEmpty()) {
            add("packages", message("packages_present", "It has %1").arg(needed.join(", ")));
        }
        addDevices();
        addDisk();
        addData();
        if (facts_["remote"].toBool()) {
            add("clock", message("clock_offset", "Its clock is %1 ± %2 ms ahead; the timeline allows for that")
                             .arg(QLocale().toString(facts_["clock_offset"].toDouble() * 1000, 'f', 1))
                             .arg(QLocale().toString(facts_["clock_error"].toDouble() * 1000, 'f', 1)));
        }
        addNetwork();
        addSpeeds(prediction);
    }

private:
    /// Good news is left out where the topic has a failure.
    void add(const QString& topic, Message text, Finding::Level level = Good) {
        if (level != Good || std::ranges::none_of(found_, [&](const Finding& other) {
                return other.host == name_ && other.topic == topic && other.level == Error;
            })) {
            found_.append({name_, topic, std::move(text), level});
        }
    }

    void addTorch() {
        const QJsonValue inspection = facts_["inspection"];
        add("pytorch", (facts_["cuda"].isString() ? message("torch_found", "PyTorch %1 with CUDA %3 and NCCL %4, in %2")
                                                  : message("torch_found", "PyTorch %1 without CUDA or NCCL, in %2"))
                           .arg(facts_["torch"].toString())
                           .arg(facts_["python"].toString())
                           .arg(facts_["cuda"].toString())
                           .arg(inspection["nccl"].toString(countText({}))));
        if (inspection["distributed"] == false) {
            add("pytorch", message("no_distributed", "This PyTorch is built without torch.distributed. Use another."),
                Error);
        }
    }

    void addDevices() {
        QList<int> named;
        std::ranges::for_each(entry_["devices"].toArray(), [&](const QJsonValue& name) {
            named << DeviceName::parse(name.toString()).gpu.value_or(-1);
        });
        const bool takesFreeGpus =
            named.isEmpty() && valueAt(settings_, "workload.supported_workload.resource_class") != "cpu";
        for (const QJsonValue gpu : facts_["gpus"].toArray()) {
            const bool wanted = takesFreeGpus ? !gpu["busy"].toBool() : named.contains(gpu["index"].toInt());
            const QJsonValue trouble = facts_["inspection"]["troubles"][gpu["uuid"].toString()];
            const bool fails = trouble.isString() && facts_["cuda"].isString();
            Message text =
                fails && !wanted
                    ? message("gpu_unsupported", "This PyTorch cannot use cuda:%1, %2: %3. The run doesn't "
                                                 "need it.")
                : fails ? message("gpu_unsupported",
                                  "This PyTorch cannot use cuda:%1, %2: %3. Install a build that supports "
                                  "this GPU and its driver, or leave the device out.")
                : gpu["busy"].toBool() && wanted
                    ? message("gpu_busy",
                              "cuda:%1, %2, is in use by %4. Sharing it slows both, and may run out of memory.")
                : gpu["busy"].toBool() ? message("gpu_busy", "cuda:%1, %2, is in use by %4, and is left alone")
                                       : message("gpu_free", "cuda:%1, %2, is free");
            add("devices",
                std::move(text)
                    .arg(gpu["index"].toInt())
                    .arg(gpu["name"].toString())
                    .arg(trouble.toString())
                    .arg(gpu["users"].toVariant().toStringList().join(", ")),
                fails && wanted                                                ? Error
                : fails || (gpu["busy"].toBool() && (wanted || takesFreeGpus)) ? Warning
                                                                               : Good);
        }
        if (facts_["gpus"].toArray().isEmpty()) {
            add("devices", message("no_gpu", "Cores: %1. No GPU").arg(facts_["cores"].toArray().size()));
        }
    }

    /// Any host may come to write the checkpoints: those that are kept, the best, and one more while it is written.
    void addDisk() {
        const double needed = 64e6 + record_.timings.value("save").value("bytes").toDouble() *
                                         (valueAt(settings_, "training.keep_checkpoints").toDouble() + 2);
        const bool enough = facts_["free_bytes"].toDouble() >= needed;
        add("disk",
            (enough ? message("disk_free", "%1 free in %2")
                    : message("disk_low", "Only %1 are free in %2, and the run may need %3. See 'paceline files', or "
                                          "set the host's workdir."))
                .arg(bytesText(facts_["free_bytes"].toDouble()))
                .arg(facts_["workdir"].toString())
                .arg(bytesText(needed)),
            enough ? Good : Warning);
    }

    void addData() {
        if (!record_.dataHashes.contains(name_)) {
            return;
        }
        const QJsonArray entries = valueAt(settings_, "cluster.hosts").toArray();
        const QJsonValue firstEntry = *std::find_if(entries.begin(), entries.end(), [this](const QJsonValue& other) {
            return record_.dataHashes.contains(other["name"].toString());
        });
        const QString first = firstEntry["name"].toString();
        const QJsonValue firstsRoot = firstEntry["data_root"];
        const bool same = record_.dataHashes[first] == record_.dataHashes[name_];
        // A user's own code may well leave files of its own beside the data.
        add("data",
            (same ? message("data_hash", "Hash %1")
             : !entry_["data_root"].isString() && !firstsRoot.isString()
                 ? message("data_differs", "Its data has the hash %1, but that of %2 has %3. Let nothing write to the "
                                           "data's folder, and check again.")
             : !entry_["data_root"].isString()
                 ? message("data_differs", "Its data has the hash %1, but that of %2 has %3. Correct the data_root of "
                                           "%2, or leave that out to have the data copied.")
                 : message("data_differs",
                           "Its data has the hash %1, but that of %2 has %3. Correct its data_root, or leave "
                           "that out to have the data copied."))
                .arg(record_.dataHashes[name_].left(16))
                .arg(first)
                .arg(record_.dataHashes[first].left(16)),
            same                                             ? Good
            : workloadKind(settings_) == WorkloadKind::Model ? Error
                                                             : Warning);
    }

    void addNetwork() {
        QStringList links;
        for (const QJsonValue link : record_.links) {
            if (link["from"] == name_) {
                links << QString("%1 → %2").arg(speedText(link["bytes_per_second"].toDouble()), link["to"].toString());
            }
        }
        if (!links.isEmpty()) {
            add("network", message("reached", "All others reach it at %1. %2").arg(address_).arg(links.join(", ")));
        }
    }

    void addSpeeds(const Prediction& prediction) {
        QStringList speeds;
        for (const RankState& rank : state_.ranks) {
            if (rank.host == name_ && record_.speeds.contains(rank.rank)) {
                speeds << QString("%1 (%2)").arg(countText(record_.speeds[rank.rank]), rank.device);
            }
        }
        if (!speeds.isEmpty()) {
            add("workload", message("rank_speeds", "Samples/s of its ranks: %1").arg(speeds.join(", ")));
        }
        if (prediction.slowingHosts.contains(name_)) {
            add("workload",
                message("host_slows", "It would slow the run: without it, these settings would do about %1 samples/s. "
                                      "Leave it out, or choose another policy.")
                    .arg(countText(prediction.slowingHosts[name_])),
                Warning);
        }
    }

    const TrialRecord& record_;
    const RunState& state_;
    QJsonObject settings_;
    QJsonValue entry_;
    QJsonValue facts_;
    QString address_;
    QString name_;
    QList<Finding>& found_;
};

void addForTheRun(const TrialRecord& record, QList<Finding>& found) {
    const RunState& state = record.data.state();
    if (const QJsonObject collective = record.timings.value("collective"); !collective.isEmpty()) {
        found.append({{},
                      "network",
                      message("collective", "Summing %1 over all ranks takes %2 ms, with %3")
                          .arg(bytesText(collective["bytes"].toDouble()))
                          .arg(QLocale().toString(collective["train_seconds"].toDouble() * 1000, 'f', 1))
                          .arg(state.layout["backend"] == "nccl" ? "NCCL" : "Gloo")});
    }
    if (const QJsonObject save = record.timings.value("save"); !save.isEmpty()) {
        found.append({{},
                      "disk",
                      message("trial_save", "A checkpoint has %1, and takes %2 to save")
                          .arg(bytesText(save["bytes"].toDouble()))
                          .arg(durationText(save["train_seconds"].toDouble()))});
    }
    const auto onSsh = [&](const RankState& rank) {
        return state.hosts[static_cast<size_t>(rank.hostIndex)].facts["remote"].toBool();
    };
    if (std::ranges::any_of(state.ranks, onSsh) && !std::ranges::all_of(state.ranks, onSsh)) {
        found.append({{},
                      "login",
                      message("holds_ranks", "This machine holds ranks, so the run pauses whenever it sleeps or leaves "
                                             "the network. If it is a laptop, leave it out of the hosts."),
                      Warning});
    }
    if (state.runsScript()) {
        found.append({{},
                      "workload",
                      message("script_not_run",
                              "The script was not run, since it would write its files; so there is no prediction")});
    }
}

} // namespace

QList<Finding> findingsOf(const TrialRecord& record, const Prediction& prediction) {
    QList<Finding> found;
    for (const Incident& incident : record.data.state().incidents()) {
        if (incident.fatal || !QStringList{"late", "stuck", "stalled", "not_saved"}.contains(incident.kind)) {
            found.append({incident.host, topicOf(incident.kind), incident.message, incident.fatal ? Error : Warning,
                          incident.log});
        }
    }
    QStringList names;
    for (const QJsonValue entry : valueAt(record.data.settings(), "cluster.hosts").toArray()) {
        if (record.hosts.at(names.size())["name"].isString()) {
            HostFindings(record, names.size(), found).addAll(prediction);
        }
        names << entry["name"].toString();
    }
    addForTheRun(record, found);
    names << QString();
    std::ranges::stable_sort(found, {}, [&](const Finding& finding) {
        return std::pair(names.indexOf(finding.host),
                         std::ranges::find_if(topics, [&](const char* topic) { return finding.topic == topic; }));
    });
    return found;
}

QString topicText(const QString& topic) {
    return topic == "pytorch" ? "PyTorch" : QCoreApplication::translate("Topic", qPrintable(topic));
}

QString levelText(Finding::Level level) {
    return QCoreApplication::translate("Topic", level == Good      ? QT_TRANSLATE_NOOP("Topic", "ok")
                                                : level == Warning ? QT_TRANSLATE_NOOP("Topic", "warning")
                                                                   : QT_TRANSLATE_NOOP("Topic", "failed"));
}

} // namespace paceline

#include "core/runfile/validation/cluster_rules.h"

#include "core/runfile/validation/parallel_settings.h"
#include "core/runfile/validation/rank_rules.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QFileInfo>
#include <QHostAddress>
#include <QJsonArray>
#include <QRegularExpression>
#include <QSet>

namespace paceline {
namespace {

void fillMaxRestartsDefault(RuleContext& rules) {
    constexpr int defaultMaxRestarts = 3;
    const QString key = "cluster.max_restarts";
    // A script isn't restarted by default. If it doesn't resume by itself, it would overwrite its own checkpoints.
    if (rules.value(key).isUndefined()) {
        rules.set(key, rules.settings.workloadTraits().usesEngine ? defaultMaxRestarts : 0);
    }
}

void checkSshConfigExists(RuleContext& rules) {
    const QString key = "cluster.ssh_config";
    const QString& path = rules.settings.cluster.sshConfig;
    if (rules.isGiven(key) && !rules.hasProblem(key) && !QFileInfo::exists(path)) {
        rules.reportError(key, message("no_such_file", "%1 does not exist. Correct the path.").arg(path));
    }
}

// In the functions for one host, `keyPrefix` is that of its settings, such as "cluster.hosts[1].".

/// A host without a name is named after its SSH host, or else "local".
void fillHostName(RuleContext& rules, HostSpec& host, const QString& keyPrefix) {
    QString defaultName = "local";
    if (host.isRemote()) {
        try {
            defaultName = SshTarget::parse(host.ssh).host;
        } catch (const Failure& failure) {
            rules.reportError(keyPrefix + "ssh", failure.reason());
        }
    }
    if (host.name.isEmpty()) {
        host.name = defaultName;
    }
}

void checkHostAddress(RuleContext& rules, const HostSpec& host, const QString& keyPrefix) {
    if (host.address.isEmpty()) {
        return;
    }
    const QHostAddress address(host.address);
    if (address.isNull() || address == QHostAddress::AnyIPv4 || address == QHostAddress::AnyIPv6) {
        rules.reportError(keyPrefix + "address",
                          message("bad_address", "Must be one numeric IP address of that host, not '%1'. Names resolve "
                                                 "differently from host to host.")
                              .arg(host.address));
    }
}

/// Gives the host the run's interpreter if it names none. Paths on this machine are made absolute.
void fillHostPaths(const RuleContext& rules, HostSpec& host) {
    if (host.python.isEmpty()) {
        host.python = rules.settings.workload.runtime.pythonExecutable;
    }
    if (host.isRemote()) {
        return;
    }
    if (host.python.contains('/')) { // A bare name is looked up in PATH.
        host.python = resolvePath(host.python, rules.folder);
    }
    if (!host.workdir.isEmpty()) {
        host.workdir = resolvePath(host.workdir, rules.folder);
    }
    if (!host.dataRoot.isEmpty()) {
        host.dataRoot = resolvePath(host.dataRoot, rules.folder);
    }
}

/// Returns the host's devices, and gives their names the canonical spelling. There are none for `devices: auto`.
QList<DeviceName> parseHostDevices(RuleContext& rules, HostSpec& host, const QString& keyPrefix) {
    const QStringList writtenNames = host.devices.value_or(QStringList());
    if (writtenNames == QStringList{"auto"}) {
        host.devices.reset();
        return {};
    }
    QList<DeviceName> devices;
    QStringList canonicalNames;
    for (const QString& name : writtenNames) {
        try {
            const DeviceName device = DeviceName::parse(name);
            devices.append(device);
            if (device.gpu && canonicalNames.contains(device.text()) && rules.settings.ddp.backend == Backend::Nccl) {
                throw Failure(message("gpu_twice", "%1 is named twice, but NCCL ranks cannot share a GPU. Name it "
                                                   "once, or set ddp.backend to cpu.")
                                  .arg(name));
            }
            canonicalNames << device.text();
        } catch (const Failure& failure) {
            rules.reportError(keyPrefix + "devices", failure.reason());
        }
    }
    if (!canonicalNames.isEmpty()) {
        host.devices.emplace(canonicalNames);
    }
    return devices;
}

/// Writes the completed hosts over their entries in the settings. A key such as `env: {}`, which toJson() omits, stays.
void storeCompletedHosts(RuleContext& rules, const std::vector<HostSpec>& hosts) {
    const QString key = "cluster.hosts";
    const QJsonValue writtenEntries = rules.value(key);
    QJsonArray entries;
    for (const HostSpec& host : hosts) {
        QJsonObject entry = writtenEntries[entries.size()].toObject();
        const QJsonObject completed = toJson(host);
        for (auto member = completed.begin(); member != completed.end(); ++member) {
            entry.insert(member.key(), member.value());
        }
        entries.append(entry);
    }
    rules.set(key, entries);
}

/// Checks and completes each host. Returns the devices of all ranks, if every host lists its devices.
std::optional<QList<DeviceName>> checkHostEntries(RuleContext& rules) {
    std::vector<HostSpec> hosts = rules.hostsOrThisMachine();
    if (hosts.empty()) {
        rules.reportError("cluster.hosts",
                          message("no_hosts", "The list is empty. Add a host, or remove it to use this machine."));
    }
    QSet<QString> names;
    QList<DeviceName> devices;
    bool allDevicesListed = !hosts.empty();
    for (size_t index = 0; index < hosts.size(); ++index) {
        HostSpec& host = hosts[index];
        const QString keyPrefix = QString("cluster.hosts[%1].").arg(index);
        fillHostName(rules, host, keyPrefix);
        checkHostAddress(rules, host, keyPrefix);
        if (host.maxBatchSize && !rules.settings.workloadTraits().usesEngine) {
            rules.warn(keyPrefix + "max_batch_size",
                       message("no_use", "This has no effect: a script decides it for itself."));
        }
        fillHostPaths(rules, host);
        if (names.contains(host.name)) {
            rules.reportError(
                keyPrefix + "name",
                message("host_name_taken", "Two hosts are named '%1'. Give each its own name.").arg(host.name));
        }
        names.insert(host.name);
        devices += parseHostDevices(rules, host, keyPrefix);
        allDevicesListed = allDevicesListed && host.devices.has_value();
    }
    storeCompletedHosts(rules, hosts);
    return allDevicesListed ? std::optional(devices) : std::nullopt;
}

/// Returns 0 if `model_parallel` is invalid, which checkParallel() reports.
qsizetype ranksPerReplicaOrZero(const Settings& settings) {
    if (!asksForModelParallel(settings)) {
        return 1;
    }
    try {
        return parallelSpecOf(settings, explicitRanks(settings)).ranksPerReplica();
    } catch (const PlanFailure&) {
        return 0;
    }
}

void warnOfSettingsForSeveralRanks(RuleContext& rules) {
    for (const QString key :
         {"ddp.partition_ratios", "ddp.speed_hint", "ddp.progressive", "ddp.compression", "ddp.max_batch_diff"}) {
        const bool isNeutral = rules.value(key) == "auto" || rules.value(key) == "none";
        if (rules.isGiven(key) && !rules.hasProblem(key) && !isNeutral) {
            rules.warn(key, message("no_use", "This has no effect on a run of one rank."));
        }
    }
}

void checkForwardedVariables(RuleContext& rules) {
    // It matches HF_TOKEN and WANDB_*.
    static const QRegularExpression nameOrPrefix(R"(\A[A-Za-z_][A-Za-z_0-9]*\*?\z)");
    const QStringList& names = rules.settings.workload.runtime.forwardEnv;
    for (qsizetype index = 0; index < names.size(); ++index) {
        // The message doesn't quote the entry, since a user may have written a secret there.
        if (!names[index].contains(nameOrPrefix)) {
            rules.reportError("workload.runtime.forward_env",
                              message("bad_variable", "Entry %1 must be a variable's name alone, such as HF_TOKEN, or "
                                                      "the start of names, such as WANDB_*.")
                                  .arg(index + 1));
        }
    }
}

} // namespace

void checkCluster(RuleContext& rules) {
    fillMaxRestartsDefault(rules);
    checkSshConfigExists(rules);
    const std::optional<QList<DeviceName>> devices = checkHostEntries(rules);
    if (devices && !rules.hasProblem("cluster.hosts")) {
        for (const Problem& problem : checkRanks(rules.settings, *devices, ranksPerReplicaOrZero(rules.settings))) {
            rules.reportError(problem.key, problem.message);
        }
    }
    const bool hasOneDevice = devices && devices->size() == 1;
    if (soloRank(rules.settings) || hasOneDevice) {
        warnOfSettingsForSeveralRanks(rules);
    }
    checkForwardedVariables(rules);
}

} // namespace paceline

#include "core/hosts/layout.h"

#include "core/hosts/runtime_setup.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/support/files.h"
#include "core/training/schedule/sample_order.h"

#include <QMap>
#include <QSet>

namespace paceline {
namespace {

struct Seat {
    int host = 0;
    DeviceName device;
};

QJsonArray hostEntries(const QJsonObject& settings) {
    return valueAt(settings, "cluster.hosts").toArray();
}

Cores coresOf(const QJsonValue& facts) {
    Cores cores;
    for (const QJsonValue core : facts["cores"].toArray()) {
        cores.push_back(core.toInt());
    }
    return cores;
}

QList<DeviceName> devicesOf(const QJsonValue& entry, const QJsonValue& facts, bool cpuOnly) {
    QList<DeviceName> devices;
    for (const QJsonValue name : entry["devices"].toArray()) {
        devices.append(DeviceName::parse(name.toString()));
    }
    if (!devices.isEmpty()) {
        return devices;
    }
    for (const QJsonValue gpu : facts["gpus"].toArray()) {
        if (!gpu["busy"].toBool() && !cpuOnly) {
            devices.append(DeviceName{gpu["index"].toInt(), {}});
        }
    }
    return devices.isEmpty() ? QList<DeviceName>{DeviceName()} : devices;
}

QJsonObject gpuOf(const DeviceName& device, const QString& host, const QJsonValue& facts) {
    const QJsonArray gpus = facts["gpus"].toArray();
    for (const QJsonValue gpu : gpus) {
        if (gpu["index"] != device.gpu.value_or(-1)) {
            continue;
        }
        if (!facts["cuda"].isString()) {
            throw HostFailure(host,
                              message("no_cuda", "The PyTorch of %1 is built without CUDA, so it cannot use %2. Set "
                                                 "the host's python to a CUDA build, or its devices to cpu.")
                                  .arg(facts["python"].toString())
                                  .arg(device.text()));
        }
        return gpu.toObject();
    }
    throw HostFailure(host,
                      message("no_such_gpu", "There is no %1: nvidia-smi lists %2 GPUs. Correct the host's devices.")
                          .arg(device.text())
                          .arg(gpus.size()));
}

/// Hosts that are one machine divide its cores together.
std::vector<Cores> coresFor(const QList<Seat>& seats, const QJsonArray& entries, const QJsonArray& facts) {
    QMap<QString, QList<qsizetype>> machines;
    for (qsizetype rank = 0; rank < seats.size(); ++rank) {
        const Seat& groupRank = seats[rank];
        const Cores available = coresOf(facts[groupRank.host]);
        if (!std::ranges::includes(available, groupRank.device.cores)) {
            throw HostFailure(entries[groupRank.host]["name"].toString(),
                              message("no_such_core", "%1 names a core that isn't there: the host has %2, from %3. "
                                                      "Correct the host's devices.")
                                  .arg(groupRank.device.text())
                                  .arg(available.size())
                                  .arg(available.empty() ? 0 : available.front()));
        }
        const QStringList cores = facts[groupRank.host]["cores"].toVariant().toStringList();
        machines[facts[groupRank.host]["boot_id"].toString() + cores.join(',')].append(rank);
    }
    std::vector<Cores> cores(static_cast<size_t>(seats.size()));
    for (const QList<qsizetype>& ranks : machines) {
        std::vector<Cores> pinned;
        for (const qsizetype rank : ranks) {
            pinned.push_back(seats[rank].device.cores);
        }
        const std::vector<Cores> modelParallel = divideCores(coresOf(facts[seats[ranks.first()].host]), pinned);
        for (qsizetype i = 0; i < ranks.size(); ++i) {
            cores[static_cast<size_t>(ranks[i])] = modelParallel[static_cast<size_t>(i)];
        }
    }
    return cores;
}

/// On any scale.
double firstShare(const QJsonObject& settings, const ParallelSpec& spec, int rank) {
    const auto replicaOf = [&](qint64 member) {
        const auto holds = [&](const std::vector<int>& ranks) { return std::ranges::count(ranks, member) > 0; };
        return std::ranges::find_if(spec.replicas, holds) - spec.replicas.begin();
    };
    const QJsonValue ratios = valueAt(settings, "ddp.partition_ratios");
    const QJsonValue hint = valueAt(settings, "ddp.speed_hint");
    if (soloRank(settings) || ratios.isArray()) {
        return soloRank(settings) ? 1 : ratios[replicaOf(rank)].toDouble();
    }
    const bool hinted = hint.isObject() && rebalancingOf(settings) != "never";
    return hinted && replicaOf(hint["slow_rank"].toInteger()) != replicaOf(rank) ? hint["ratio"].toDouble() : 1;
}

ParallelSpec specFor(const QJsonObject& settings, const QList<Seat>& seats, const QJsonValue& globalBatch) {
    QList<RankPlace> places;
    for (const Seat& groupRank : soloRank(settings) ? seats.mid(0, 1) : seats) {
        const QJsonValue entry = hostEntries(settings).at(groupRank.host);
        const QJsonValue largest = entry["max_batch_size"];
        places.append({entry["name"].toString(), groupRank.device.text(),
                       largest.isDouble() ? std::optional(largest.toInteger()) : std::nullopt});
    }
    try {
        return parallelSpecOf(settings, places,
                              globalBatch.isDouble() ? std::optional(globalBatch.toInteger()) : std::nullopt);
    } catch (const PlanFailure& failure) {
        throw Failure(failure.located());
    }
}

QString backendFor(const QJsonObject& settings, const QJsonArray& ranks) {
    QSet<QString> gpus;
    for (const QJsonValue rank : ranks) {
        gpus.insert(rank["gpu"].toString());
    }
    const bool eachHasOne = gpus.size() == ranks.size() && !gpus.contains(QString());
    if (valueAt(settings, "ddp.backend") == "nccl" && !eachHasOne) {
        throw Failure(message("gpu_twice", "Two hosts name the same GPU, but NCCL ranks cannot share one. Name it "
                                           "once."));
    }
    return eachHasOne && valueAt(settings, "ddp.backend") != "cpu" ? "nccl" : "cpu";
}

void checkOneTorch(const QList<Seat>& seats, const QJsonArray& entries, const QJsonArray& facts) {
    const QJsonValue first = facts[seats.first().host];
    const QString wanted = minorVersion(first["torch"]);
    for (const Seat& groupRank : seats) {
        const QJsonValue own = facts[groupRank.host];
        if (minorVersion(own["torch"]) == wanted) {
            continue;
        }
        const QJsonArray others = own["environments"].toArray();
        const auto matching = std::find_if(others.begin(), others.end(), [&](const QJsonValue& other) {
            return minorVersion(other["torch"]) == wanted;
        });
        Message reason =
            matching != others.end()
                ? message("torch_differs", "It has PyTorch %1, but %2 has %3. Set its python to %4, which matches.")
                : message("torch_differs", "It has PyTorch %1, but %2 has %3. Set each host's python to an environment "
                                           "of the same version; 'paceline runtime install --host HOST' makes one.");
        throw HostFailure(entries[groupRank.host]["name"].toString(),
                          std::move(reason)
                              .arg(minorVersion(own["torch"]))
                              .arg(entries[seats.first().host]["name"].toString())
                              .arg(wanted)
                              .arg(matching != others.end() ? QJsonValue(*matching)["python"].toString() : QString()));
    }
}

} // namespace

QJsonObject planLayout(const QJsonObject& settings, const QJsonArray& facts, const QJsonObject& carried, bool survey) {
    const QJsonArray entries = hostEntries(settings);
    QList<Seat> seats;
    QList<DeviceName> devices;
    for (int host = 0; host < entries.size(); ++host) {
        for (const DeviceName& device :
             devicesOf(entries[host], facts[host],
                       valueAt(settings, "workload.supported_workload.resource_class") == "cpu")) {
            seats.append({host, device});
            devices.append(device);
        }
    }
    const ParallelSpec spec = specFor(settings, seats, carried["global_batch"]);
    if (const Problems problems = checkRanks(settings, devices, spec.ranksPerReplica()); !problems.isEmpty()) {
        throw Failure(problems.first().message);
    }
    if (const auto solo = soloRank(settings)) {
        seats = {seats[*solo]};
    }
    if (!valueAt(settings, "workload.script").isObject()) {
        checkOneTorch(seats, entries, facts);
    }
    const std::vector<Cores> cores = coresFor(seats, entries, facts);

    QJsonArray ranks;
    for (const Seat& groupRank : seats) {
        const QJsonValue entry = entries[groupRank.host];
        const QJsonObject gpu = groupRank.device.gpu
                                    ? gpuOf(groupRank.device, entry["name"].toString(), facts[groupRank.host])
                                    : QJsonObject();
        QJsonArray ownCores;
        std::ranges::for_each(cores[static_cast<size_t>(ranks.size())], [&](int core) { ownCores.append(core); });
        ranks.append(QJsonObject{{"rank", ranks.size()},
                                 {"host_index", groupRank.host},
                                 {"host", entry["name"]},
                                 {"device", groupRank.device.text()},
                                 {"device_name", gpu["name"].toString(facts[groupRank.host]["processor"].toString())},
                                 {"gpu", gpu["uuid"].toString()},
                                 {"cores", ownCores},
                                 {"share", firstShare(settings, spec, static_cast<int>(ranks.size()))},
                                 {"max_batch_size", entry["max_batch_size"]}});
    }
    const QJsonValue training = settings["training"];
    const qint64 globalBatch = globalBatchOf(settings, std::ssize(spec.replicas));
    const double scaled =
        1 + valueAt(settings, "ddp.lr_scale_ratio").toDouble() * static_cast<double>(spec.replicas.size() - 1);
    const double rateFactor = carried["lr_factor"].toDouble(scaled);
    QJsonObject layout{{"backend", backendFor(settings, ranks)},
                       {"rebalancing", rebalancingOf(settings)},
                       {"global_batch", carried["global_batch"].toInteger(globalBatch)},
                       {"lr_factor", rateFactor},
                       {"lr", training["lr"].toDouble() * rateFactor},
                       {"first_lr", carried["first_lr"].toDouble(training["lr"].toDouble())},
                       {"optimizer_sources", carried["optimizer_sources"].toObject()},
                       {"sample_order", carried["sample_order"].toInt(sampleOrderVersion)},
                       {"ranks", ranks}};
    if (spec.ranksPerReplica() > 1 || survey) {
        layout["model_parallel"] = toJson(spec);
    }
    return layout;
}

void checkDevices(const QJsonObject& entry, const QJsonValue& facts) {
    for (const DeviceName& device : devicesOf(entry, facts, false)) {
        coresFor({{0, device}}, QJsonArray() << entry, QJsonArray() << facts);
        if (device.gpu && entry["devices"].isArray()) {
            gpuOf(device, entry["name"].toString(), facts);
        }
    }
}

QJsonObject extendLayout(QJsonObject layout, const QJsonObject& settings, const QJsonArray& facts, int firstAdded) {
    if (asksToDivide(settings)) {
        throw Failure(message("needs_restart", "The ranks would need another plan."));
    }
    const QJsonObject whole = planLayout(settings, facts, layout);
    if (whole["backend"] != layout["backend"]) {
        throw Failure(message("needs_restart", "The ranks would need another backend."));
    }
    QJsonArray ranks = layout["ranks"].toArray();
    for (const QJsonValue rank : whole["ranks"].toArray()) {
        if (rank["host_index"].toInt() >= firstAdded) {
            ranks.append(rank);
        }
    }
    layout["ranks"] = ranks;
    return layout;
}

QList<bool> hostsInUse(const QJsonObject& settings) {
    const std::optional<int> solo = soloRank(settings);
    QList<bool> inUse;
    qsizetype first = 0;
    bool counted = true;
    for (const QJsonValue entry : hostEntries(settings)) {
        counted = counted && entry["devices"].isArray();
        const qsizetype end = first + entry["devices"].toArray().size();
        inUse.append(!solo || !counted || (*solo >= first && *solo < end));
        first = end;
    }
    return inUse;
}

} // namespace paceline

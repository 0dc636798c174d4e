#include "core/supervisor/cluster.h"

#include "core/hosts/layout.h"
#include "core/hosts/runtime_setup.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/snapshot/host_pythons.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>
#include <QSet>

namespace paceline {
namespace {

using namespace std::chrono_literals;

QJsonObject probeOf(Agent& agent, HostSetup& setup) {
    return setup.probe(agent);
}

QList<HostRunner*> withRanks(QList<HostRunner*> hosts, const QJsonObject& layout) {
    QSet<int> used;
    std::ranges::for_each(layout["ranks"].toArray(),
                          [&](const QJsonValue& rank) { used << rank["host_index"].toInt(); });
    hosts.removeIf([&](const HostRunner* host) { return !used.contains(host->index()); });
    return hosts;
}

} // namespace

QStringList changesOf(const RunState& state) {
    QStringList changes;
    for (const PatchEntry& patch : state.patches) {
        changes += patch.taken ? patch.changes.split(", ") : QStringList();
    }
    return changes;
}

Cluster::Cluster(Attempt& attempt, const RunState& state, std::function<void()> onNews,
                 std::function<void(const std::exception&)> onFailure)
    : attempt_(attempt), onNews_(std::move(onNews)), onFailure_(std::move(onFailure)) {
    const QJsonObject settings = state.request["settings"].toObject();
    const QList<bool> inUse = hostsInUse(settings);
    for (int index = 0; index < inUse.size(); ++index) {
        if (inUse[index]) {
            add(index, valueAt(settings, "cluster.hosts")[index].toObject());
        }
    }
}

HostRunner* Cluster::add(int index, const QJsonObject& entry) {
    const std::lock_guard lock(mutex_);
    return hosts_.emplace_back(std::make_unique<HostRunner>(attempt_, index, entry, onNews_)).get();
}

QList<HostRunner*> Cluster::hosts() {
    const std::lock_guard lock(mutex_);
    // One that was to be added and then wasn't leaves its index to the next.
    QMap<int, HostRunner*> newest;
    std::ranges::for_each(hosts_, [&](const auto& host) { newest[host->index()] = host.get(); });
    return newest.values();
}

void Cluster::fail(const std::exception& error) {
    failed_ = true;
    onFailure_(error);
}

Cluster::Answers Cluster::onEach(const Hosts& hosts, const std::function<HostRunner::Task(const HostRunner&)>& taskFor,
                                 const std::function<void(const std::exception&)>& tolerate) {
    std::map<int, std::future<QJsonObject>> steps;
    for (HostRunner* host : hosts) {
        steps[host->index()] = host->post(taskFor(*host));
    }
    Answers answers;
    // In the order in which they end, so that a failure doesn't wait for another host's build.
    for (auto step = steps.begin(); !steps.empty(); step = step == steps.end() ? steps.begin() : step) {
        if (step->second.wait_for(2ms) != std::future_status::ready) {
            ++step;
            continue;
        }
        try {
            const QJsonObject answer = step->second.get();
            answers[step->first] = answer;
        } catch (const std::exception& error) {
            if (!tolerate) {
                throw;
            }
            tolerate(error);
        }
        step = steps.erase(step);
    }
    return answers;
}

/// Leaves in `hosts` those that answered. When the run relaunches by itself, a host that is down is waited for, and
/// then its ranks count as lost if enough others remain, and the model is not divided.
QJsonArray Cluster::probe(Hosts& hosts) {
    const QJsonValue limits = attempt_.settings().value("cluster");
    const auto after = [&](const char* key) { return QDeadlineTimer(std::llround(limits[key].toDouble() * 1000)); };
    const QDeadlineTimer leaveOut = after("dead_after");
    const QDeadlineTimer giveUp = after("alone_after");
    const bool patient = attempt_.request.value("restarts").toInt() > 0;
    QJsonArray facts = QJsonArray::fromVariantList(QVariantList(limits["hosts"].toArray().size()));
    for (Hosts missing = hosts; !missing.isEmpty() && !failed_;) {
        const Answers answers = onEach(
            missing, [](const HostRunner&) { return probeOf; },
            [&](const std::exception& error) {
                if (!patient || giveUp.hasExpired() ||
                    !QStringList{"unreachable", "link_lost"}.contains(reasonOf(error).code.c_str())) {
                    fail(error);
                }
            });
        missing.removeIf([&](const HostRunner* host) { return answers.contains(host->index()); });
        std::ranges::for_each(answers.keys(), [&](int index) { facts[index] = answers[index]; });
        const qsizetype devices =
            std::accumulate(hosts.begin(), hosts.end(), qsizetype{0}, [&](qsizetype sum, const HostRunner* host) {
                return sum +
                       (missing.contains(host) ? 0 : std::max<qsizetype>(1, host->entry()["devices"].toArray().size()));
            });
        if (!failed_ && leaveOut.hasExpired() && devices >= limits["min_ranks"].toInt() &&
            workloadKind(attempt_.settings()) != WorkloadKind::Script && !asksToDivide(attempt_.settings())) {
            for (const HostRunner* host : std::exchange(missing, {})) {
                QJsonObject known = attempt_.request.value("carried")["hosts"][host->index()].toObject();
                known["absent"] = true;
                facts[host->index()] = known;
                attempt_.log.addIncident(
                    {"left_out",
                     {},
                     host->name(),
                     message("left_out", "It cannot be reached, so the run goes on without it until it is back.")});
            }
        }
        std::this_thread::sleep_for(missing.isEmpty() || failed_ ? 0s : 1s);
    }
    hosts.removeIf([&](const HostRunner* host) {
        return facts.at(host->index()).isNull() || facts.at(host->index())["absent"].toBool();
    });
    return facts;
}

/// What takes too long for every launch; or is needed only to word a refusal.
void Cluster::inspect(const Hosts& hosts, QJsonArray& facts) {
    QSet<QString> versions;
    std::ranges::for_each(hosts,
                          [&](const HostRunner* host) { versions << minorVersion(facts.at(host->index())["torch"]); });
    const auto taskFor = [&](const HostRunner& host) -> HostRunner::Task {
        return [own = facts.at(host.index()).toObject(), named = host.entry()["devices"].toArray(),
                trial = attempt_.isTrial()](Agent& agent, HostSetup&) mutable {
            own["environments"] = agent.call("environments").fields.value("environments");
            QJsonArray gpus;
            for (const QJsonValue gpu : own.value("gpus").toArray()) {
                // Another's GPU is left alone unless it is asked for.
                if (!gpu["busy"].toBool() || std::ranges::any_of(named, [&](const QJsonValue& name) {
                        return gpu["index"] == DeviceName::parse(name.toString()).gpu.value_or(-1);
                    })) {
                    gpus << gpu["uuid"];
                }
            }
            if (trial) {
                own["inspection"] = agent.call("inspect", {{"python", own.value("python")}, {"gpus", gpus}}).fields;
            }
            return own;
        };
    };
    const Answers answers = onEach(attempt_.isTrial() || versions.size() > 1 ? hosts : Hosts(), taskFor,
                                   [this](const std::exception& error) { fail(error); });
    std::ranges::for_each(answers.keys(), [&](int index) { facts[index] = answers[index]; });
}

QJsonObject Cluster::commonPlan(const QJsonObject& layout, const QJsonArray& facts, const QStringList& changes) const {
    // A host sees its own variables, and no other host's.
    QJsonObject settings = attempt_.settings();
    QJsonObject limits = settings["cluster"].toObject();
    limits.remove("hosts");
    limits.remove("ssh_config");
    settings["cluster"] = limits;
    const BestMetric best = bestMetricOf(settings);
    return {{"settings", settings},
            {"best_metric",
             QJsonObject{{"name", QString::fromStdString(best.name)}, {"higher_is_better", best.higherIsBetter}}},
            {"layout", layout},
            {"modules", projectModulesOf(facts)},
            {"changes", QJsonArray::fromStringList(changes)},
            {"run_id", attempt_.run.id()},
            {"run_label", attempt_.run.label()},
            {"trial", attempt_.isTrial()},
            {"survey", attempt_.isSurvey()},
            {"restarts", attempt_.request.value("restarts")},
            {"max_restarts", limits["max_restarts"]}};
}

void Cluster::noting(const std::function<void()>& step) {
    try {
        step();
    } catch (const Failure& failure) {
        fail(failure);
    }
}

void Cluster::launch(const StartingPoint& start, const QStringList& changes, const QJsonObject& progress) {
    const auto onFailure = [this](const std::exception& error) { fail(error); };
    try {
        Hosts used = hosts();
        QJsonArray facts = probe(used);
        attempt_.log.add("connected");
        inspect(used, facts);
        if (attempt_.isTrial()) {
            attempt_.log.add("probed", {{"hosts", facts}});
            for (const HostRunner* host : used) {
                noting([&] { checkDevices(host->entry(), facts.at(host->index())); });
            }
        }
        QJsonObject layout;
        QJsonArray addresses;
        if (!failed_) {
            noting([&] {
                layout = planLayout(attempt_.settings(), facts, attempt_.request.value("carried").toObject(),
                                    attempt_.isSurvey());
                used = withRanks(used, layout);
            });
        }
        if (!used.isEmpty() && (!failed_ || attempt_.isTrial())) {
            noting([&] { addresses = settleAddresses(used, facts); });
        }
        if (failed_ && !attempt_.isTrial()) {
            return;
        }
        const Answers places = onEach(
            used,
            [&](const HostRunner&) {
                return [&start](Agent& agent, HostSetup& setup) { return setup.provision(agent, &start); };
            },
            onFailure);
        if (failed_ || attempt_.access.cancelled) {
            return;
        }
        const bool script = workloadKind(attempt_.settings()) == WorkloadKind::Script;
        const Manifest code = attempt_.files.code(attempt_.run).files;
        if (const std::optional<Incident> warning = stringHashesDiffer(facts); warning && !code.isEmpty()) {
            attempt_.log.addIncident(*warning);
        }
        start.commit();
        // Journalled first: whoever takes over must know of every rank that may exist.
        attempt_.log.add("launch", {{"layout", layout},
                                    {"hosts", facts},
                                    {"addresses", addresses},
                                    {"regroups", !script},
                                    {"code_hash", code.isEmpty() ? QJsonValue() : manifestHash(code)}});
        QJsonObject plan = commonPlan(layout, facts, changes);
        plan["progress"] = progress;
        if (script) { // Rank 0's host holds the store, whose port the others need.
            plan["store_address"] = addresses[used.first()->index()];
        }
        startRanks(used, places, plan, addresses);
    } catch (const std::exception& error) {
        fail(error);
    }
}

void Cluster::startRanks(const Hosts& hosts, const Answers& places, QJsonObject plan, const QJsonArray& addresses) {
    QJsonObject incarnations;
    std::ranges::for_each(plan.value("layout")["ranks"].toArray(),
                          [&](const QJsonValue& rank) { incarnations[QString::number(rank["rank"].toInt())] = 0; });
    plan["lives"] = incarnations;
    const auto taskFor = [&](const HostRunner& host) -> HostRunner::Task {
        QJsonObject own = places[host.index()];
        std::ranges::for_each(plan.keys(), [&](const QString& key) { own[key] = plan.value(key); });
        own["address"] = addresses[host.index()];
        return [own](Agent& agent, HostSetup& setup) { return setup.launch(agent, own); };
    };
    const qsizetype first = plan.contains("store_address") ? 1 : 0;
    if (first > 0) {
        plan["store_port"] = onEach(hosts.first(1), taskFor).first().value("store_port");
    }
    onEach(hosts.sliced(first), taskFor, [this](const std::exception& error) { fail(error); });
}

void Cluster::addHosts(const QJsonObject& request, const QJsonObject& launch, qint64 step) {
    try {
        const QJsonArray entries = request["entries"].toArray();
        QJsonArray facts = launch["hosts"].toArray();
        const auto firstAdded = static_cast<int>(facts.size());
        // Hosts that are out of reach keep their addresses.
        Hosts all = withRanks(hosts(), launch["layout"].toObject());
        all.removeIf([](const HostRunner* host) { return !host->isLinked(); });
        Hosts added;
        for (int index = firstAdded; index < entries.size(); ++index) {
            added << add(index, entries[index].toObject());
        }
        std::ranges::for_each(onEach(added, [](const HostRunner&) { return probeOf; }),
                              [&](const QJsonObject& own) { facts << own; });
        inspect(all + added, facts);
        QJsonObject settings = attempt_.settings();
        setValueAt(settings, "cluster.hosts", entries);
        const QJsonObject layout = extendLayout(launch["layout"].toObject(), settings, facts, firstAdded);
        QJsonArray addresses = findAddresses(all + added, facts);
        for (int index = 0; index < firstAdded; ++index) {
            const QJsonValue before = launch["addresses"][index];
            addresses[index] = addresses.at(index) == "" ? before : addresses.at(index);
            if (layout["backend"] == "nccl" && addresses.at(index) != before) { // NCCL chooses its interface once.
                throw Failure(message("needs_restart", "The ranks would need other addresses."));
            }
        }
        onEach(added, [](const HostRunner&) {
            return [](Agent& agent, HostSetup& setup) { return setup.provision(agent, nullptr); };
        });
        attempt_.log.add("enlisted", {{"layout", layout},
                                      {"hosts", facts},
                                      {"addresses", addresses},
                                      {"entries", entries},
                                      {"assignments", request["assignments"]},
                                      {"step", step}});
    } catch (const std::exception& error) {
        const auto* onHost = dynamic_cast<const HostFailure*>(&error);
        const Incident refusal{{}, {}, onHost != nullptr ? onHost->host : QString(), reasonOf(error)};
        attempt_.log.add("not_enlisted", {{"message", toJson(refusal.located())}});
    }
}

void Cluster::direct(const RunState& state, const Directive& common) {
    QJsonObject expelled;
    for (const RankState& rank : state.ranks) {
        expelled[QString::number(rank.rank)] = rank.incarnation - (rank.lost ? 0 : 1);
    }
    const QJsonArray members = state.generation["members"].toArray();
    const QJsonObject plan = commonPlan(state.layout, state.launch["hosts"].toArray(), changesOf(state));
    for (HostRunner* host : hosts()) {
        Directive own = common;
        own.plan = plan;
        own.plan["address"] = state.launch["addresses"][host->index()];
        own.publishes = members.isEmpty();
        for (const RankState& rank : state.ranks) {
            if (rank.hostIndex == host->index()) {
                own.incarnations[rank.rank] = rank.incarnation;
                own.publishes = own.publishes || std::ranges::any_of(members, [&](const QJsonValue& member) {
                                    return member["rank"] == rank.rank;
                                });
            }
        }
        if (state.regroups()) {
            own.order = {{"number", state.generation["number"].toInt(-1)},
                         {"broken", state.generation["broken"].toInt(-1)},
                         {"members", members},
                         {"expelled", expelled},
                         {"address", own.plan.value("address")}};
        }
        host->direct(own);
    }
}

} // namespace paceline

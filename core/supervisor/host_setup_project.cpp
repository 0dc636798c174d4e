// The part of HostSetup that gives a host's ranks the user's code and variables.

#include "core/control/forwarded_variables.h"
#include "core/runfile/fields/field.h"
#include "core/snapshot/snapshot.h"
#include "core/supervisor/host_setup.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>
#include <QJsonArray>

namespace paceline {

QJsonArray HostSetup::variableLayers() const {
    return {valueAt(settings_, "workload.runtime.env").toObject(), entry_.value("env").toObject()};
}

QJsonObject HostSetup::variables() const {
    return {{"layers", variableLayers()}, {"forwarded", forwardedValues(attempt_.request)}};
}

void HostSetup::noteVariablesOnlyHere(Agent& agent) {
    QStringList there = agent.call("variable_names").fields["names"].toVariant().toStringList();
    there += forwardedNames(attempt_.request);
    for (const QJsonValue layer : variableLayers()) {
        there += layer.toObject().keys();
    }
    const QStringList names = variablesOnlyHere(there);
    if (names.isEmpty()) {
        return;
    }
    const Incident finding{"variables_only_here",
                           {},
                           name(),
                           message("variables_only_here",
                                   "Its ranks won't have these variables, which are set on this machine: %1. To pass "
                                   "them on, list them in workload.runtime.forward_env.")
                               .arg(names.join(", "))};
    if (attempt_.isTrial()) {
        attempt_.log.addIncident(finding);
    } else {
        attempt_.log.add("notice", {{"message", toJson(finding.located())}});
    }
}

QJsonObject HostSetup::findProjectModules(Agent& agent) {
    QJsonArray roots;
    for (const SnapshotRoot& root : moduleRoots(settings_)) {
        roots.append(QJsonArray{root.path, root.name});
    }
    const QStringList files = attempt_.files.code(attempt_.run).files.keys();
    const QJsonObject found = agent
                                  .call("project_modules", {{"python", runtime_.value("python")},
                                                            {"variables", variables()},
                                                            {"files", QJsonArray::fromStringList(files)},
                                                            {"roots", roots}})
                                  .fields;
    QJsonObject modules = found["modules"].toObject();
    const bool hasSshHost = std::ranges::any_of(valueAt(settings_, "cluster.hosts").toArray(),
                                                [](const QJsonValue& host) { return host["ssh"].isString(); });
    const QJsonObject outside = isRemote() || !hasSshHost ? QJsonObject() : found["outside"].toObject();
    for (const QString& module : outside.keys()) {
        modules[module] = attempt_.files.addPackage(attempt_.run, settings_, outside[module].toString());
    }
    return modules;
}

/// Not before the launch, since nothing would remove the attempt's folder after a failure.
void HostSetup::sendOrders(Agent& agent, QJsonObject& plan) const {
    for (const QString key : {"code_order", "data_order"}) {
        if (const QString file = plan.value(key).toString(); isRemote() && !file.isEmpty()) {
            const QString there = attemptFolder() + "/" + QFileInfo(file).fileName();
            putFile(agent, file, there);
            plan[key] = there;
        }
    }
}

void HostSetup::placeCode(Agent& agent, QJsonObject& places) {
    const RunDirectory& run = attempt_.run;
    const QJsonObject within =
        snapshotPlaces(settings_, attempt_.request.value("data_links").toVariant().toStringList());
    std::ranges::for_each(within.keys(), [&](const QString& key) { places[key] = within[key]; });
    if (const QJsonArray needed = valueAt(settings_, "workload.runtime.requirements").toArray(); !needed.isEmpty()) {
        places["packages"] = providePackages(
            agent, {{"python", runtime_.value("python")}, {"variables", variables()}, {"requirements", needed}},
            attempt_.request.value("install_packages").toBool(), onActivity_);
    }
    places["code"] =
        isRemote() ? provideFolder(agent, run.code(), attempt_.files.code(run), "code", onActivity_) : run.code();
    if (QFileInfo::exists(codeOrderFile(run))) {
        places["code_order"] = codeOrderFile(run);
    }
    const WorkPlaces work = workPlaces();
    places["work"] = work.work;
    places["record"] = work.record;
    places["kept"] = work.kept;
    places["attempt"] = attempt_.number;
    places["earlier_attempt"] = attempt_.earlier.launchedAttempt;
    places["changed_code"] = QJsonArray::fromStringList(attempt_.earlier.changedCode);
}

} // namespace paceline

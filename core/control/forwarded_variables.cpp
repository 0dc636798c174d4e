#include "core/control/forwarded_variables.h"

#include "core/base/message.h"
#include "core/support/files.h"

#include <QUuid>

namespace paceline {
namespace {

/// A supervisor has it: the environmentId() of the process whose environment it has.
constexpr const char* environmentIdVariable = "PACELINE_ENVIRONMENT_ID";

} // namespace

QStringList namesToForward(const QJsonObject& settings) {
    const QStringList present = QProcessEnvironment::systemEnvironment().keys();
    QStringList names;
    for (const QString& wanted : valueAt(settings, "workload.runtime.forward_env").toVariant().toStringList()) {
        if (wanted.endsWith('*')) {
            std::ranges::copy_if(present, std::back_inserter(names),
                                 [&](const QString& name) { return name.startsWith(wanted.chopped(1)); });
        } else if (present.contains(wanted)) {
            names << wanted;
        } else {
            throw Failure(message("variable_unset", "workload.runtime.forward_env names %1, which isn't set here. "
                                                    "Export it before you start Paceline, or remove it from the list.")
                              .arg(wanted));
        }
    }
    names.sort();
    names.removeDuplicates();
    return names;
}

QStringList forwardedNames(const QJsonObject& request) {
    return request["forwarded"].toVariant().toStringList();
}

QJsonObject forwardedValues(const QJsonObject& request) {
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    QJsonObject values;
    for (const QString& name : forwardedNames(request)) {
        if (!environment.contains(name)) {
            throw Failure(message("variable_lost", "The value of %1 was lost when the run's supervisor ended, since "
                                                   "it is never stored. Resume the run from a shell that has it.")
                              .arg(name));
        }
        values[name] = environment.value(name);
    }
    return values;
}

QString environmentId() {
    static const QString id = qEnvironmentVariable(environmentIdVariable, QUuid::createUuid().toString(QUuid::Id128));
    return id;
}

void passForwarded(const QJsonObject& request, QProcessEnvironment& environment) {
    const QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
    const bool isOfAnotherLaunch = own.contains(environmentIdVariable) && request["environment_id"] != environmentId();
    for (const QString& name : forwardedNames(request)) {
        environment.remove(name);
        if (own.contains(name) && !isOfAnotherLaunch) {
            environment.insert(name, own.value(name));
        }
    }
    environment.insert(environmentIdVariable, environmentId());
}

QStringList variablesOnlyHere(const QStringList& there) {
    QStringList names = QProcessEnvironment::systemEnvironment().keys();
    names.removeIf([&](const QString& name) {
        return !(name.startsWith("HF_") || name.startsWith("WANDB_")) || there.contains(name);
    });
    names.sort();
    return names;
}

} // namespace paceline

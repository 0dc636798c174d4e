#include "core/control/forwarded_variables.h"

#include "core/hosts/models/hub_client.h"

#include <QUuid>

#include <algorithm>

namespace paceline {
namespace {

/// Only a supervisor has this variable. It holds the environmentId() of the process that started the supervisor.
constexpr const char* environmentIdVariable = "PACELINE_ENVIRONMENT_ID";

bool isListedInForwardEnv(const QString& name, const Settings& settings) {
    return std::ranges::any_of(settings.workload.runtime.forwardEnv, [&](const QString& wanted) {
        return wanted.endsWith('*') ? name.startsWith(wanted.chopped(1)) : name == wanted;
    });
}

} // namespace

QStringList namesToForward(const Settings& settings) {
    const QStringList present = QProcessEnvironment::systemEnvironment().keys();
    QStringList names;
    for (const QString& wanted : settings.workload.runtime.forwardEnv) {
        if (wanted.endsWith('*')) {
            const QString prefix = wanted.chopped(1);
            for (const QString& name : present) {
                if (name.startsWith(prefix)) {
                    names << name;
                }
            }
        } else if (present.contains(wanted)) {
            names << wanted;
        } else {
            throw Failure(message("variable_unset", "workload.runtime.forward_env names %1, which isn't set here. "
                                                    "Export it before you start Paceline, or remove it from the list.")
                              .arg(wanted));
        }
    }
    if (settings.workloadTraits().hasPretrainedModel && present.contains(hubTokenVariable)) {
        names << hubTokenVariable;
    }
    names.sort();
    names.removeDuplicates();
    return names;
}

Environment forwardedValues(const AttemptEvent& attempt) {
    const QProcessEnvironment current = QProcessEnvironment::systemEnvironment();
    Environment values;
    for (const QString& name : attempt.forwarded) {
        if (name == hubTokenVariable && !isListedInForwardEnv(name, attempt.settings)) {
            continue; // It is only for the download of the model, and HubClient sends it with that.
        }
        if (!current.contains(name)) {
            throw Failure(message("variable_lost", "The value of %1 was lost when the run's supervisor ended, since "
                                                   "it is never stored. Resume the run from a shell that has it.")
                              .arg(name));
        }
        values[name] = current.value(name);
    }
    return values;
}

QString environmentId() {
    static const QString id = qEnvironmentVariable(environmentIdVariable, QUuid::createUuid().toString(QUuid::Id128));
    return id;
}

void passForwardedVariables(const AttemptEvent& attempt, QProcessEnvironment& environment) {
    const QProcessEnvironment current = QProcessEnvironment::systemEnvironment();
    const bool isSupervisor = current.contains(environmentIdVariable);
    const bool hasAnotherShellsValues = isSupervisor && attempt.environmentId != environmentId();
    for (const QString& name : attempt.forwarded) {
        environment.remove(name);
        if (current.contains(name) && !hasAnotherShellsValues) {
            environment.insert(name, current.value(name));
        }
    }
    environment.insert(environmentIdVariable, environmentId());
}

QStringList libraryVariablesNotIn(const QStringList& names) {
    QStringList missing;
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        const bool isLibraryVariable = name.startsWith("HF_") || name.startsWith("WANDB_");
        if (isLibraryVariable && !names.contains(name)) {
            missing << name;
        }
    }
    missing.sort();
    return missing;
}

} // namespace paceline

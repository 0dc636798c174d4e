#include "core/hosts/runtime_setup.h"

#include "core/support/wording.h"

#include <QJsonArray>

namespace paceline {
namespace {

class RuntimeSetup {
public:
    RuntimeSetup(QJsonObject entry, const Access& access, const OnActivity& onActivity)
        : entry_(std::move(entry)), agent_(entry_, access), here_({}, access), onActivity_(onActivity) {}

    QJsonObject run() {
        if (!entry_.contains("ssh") && !entry_.contains("python")) {
            install(agent_, "install", {});
        } else if (!entry_.contains("python")) {
            agent_.call("choose", {{"python", matchingEnvironment()}});
        }
        const QJsonObject runtime = agent_.call("runtime", {{"python", entry_["python"].toString()}}).fields;
        try {
            provideEngine(agent_, runtime, onActivity_);
        } catch (const Failure& failure) {
            if (failure.reason().code != "no_compiler") {
                throw;
            }
            provideConda();
            install(agent_, "install_tools", {{"python_version", runtime["python_version"]}});
            provideEngine(agent_, runtime, onActivity_);
        }
        return runtime;
    }

private:
    QJsonObject install(Agent& agent, const QString& operation, const QJsonObject& arguments) {
        const auto report = [this](const QJsonObject& progress) {
            onActivity_(message("installing", "Installing: %1").arg(progress["line"].toString()));
        };
        return agent.call(operation, arguments, {}, report).fields;
    }

    static QJsonObject defaultOf(Agent& agent) {
        try {
            return agent.call("runtime").fields;
        } catch (const Failure& failure) {
            if (failure.reason().code == "link_lost") {
                throw;
            }
            return {};
        }
    }

    QString matchingEnvironment() {
        const QJsonValue wanted = defaultOf(here_).value("torch");
        QJsonArray found = agent_.call("environments").fields["environments"].toArray();
        found.prepend(defaultOf(agent_));
        for (const QJsonValue one : std::as_const(found)) {
            if (one["torch"].isString() &&
                (wanted.isString() ? minorVersion(one["torch"]) == minorVersion(wanted) : one == found.first())) {
                return one["python"].toString();
            }
        }
        provideConda();
        const QJsonObject version{{"torch", wanted.toString().section('+', 0, 0)}};
        return install(agent_, "install", wanted.isString() ? version : QJsonObject()).value("python").toString();
    }

    /// Without it pip is tried, which brings no compiler.
    void provideConda() {
        if (agent_.call("conda").fields["present"].toBool()) {
            return;
        }
        const QJsonObject request{{"processor", agent_.call("machine").fields.value("machine")},
                                  {"python", defaultOf(here_).value("python").toString("python3")}};
        try {
            putFile(agent_, install(here_, "micromamba", request).value("path").toString(), "bin/micromamba",
                    onActivity_);
        } catch (const Failure& failure) {
            onActivity_(message("installing", "Going on without micromamba. %1").arg(failure.reason()));
        }
    }

    QJsonObject entry_;
    Agent agent_;
    Agent here_;
    const OnActivity& onActivity_;
};

} // namespace

QJsonObject installRuntime(const QJsonObject& entry, const Access& access, const OnActivity& onActivity) {
    return RuntimeSetup(entry, access, onActivity).run();
}

} // namespace paceline

#include "core/snapshot/host_pythons.h"

#include <QVersionNumber>

namespace paceline {

std::map<QString, QString> mergeProjectModules(const std::vector<HostFacts>& hosts) {
    std::map<QString, QString> modules;
    for (const HostFacts& host : hosts) {
        for (const auto& [name, placeInSnapshot] : host.projectModules) {
            if (!modules.contains(name) || !host.remote) {
                modules[name] = placeInSnapshot;
            }
        }
    }
    return modules;
}

std::optional<IncidentEvent> stringHashWarning(const std::vector<HostFacts>& hosts) {
    const HostFacts* older = nullptr;
    const HostFacts* newer = nullptr;
    for (const HostFacts& host : hosts) {
        const auto version = QVersionNumber::fromString(host.pythonVersion);
        if (version.isNull()) {
            continue;
        }
        if (version < QVersionNumber(3, 11)) {
            older = &host;
        } else {
            newer = &host;
        }
    }
    if (older == nullptr || newer == nullptr) {
        return std::nullopt;
    }
    const Message text =
        message("hashes_differ",
                "It has Python %1, and %2 has %3. They put a set of strings in different orders, so classes that are "
                "numbered from a set would differ. Sort such a set, or use Python 3.11 or newer on every host.")
            .arg(older->pythonVersion)
            .arg(newer->name)
            .arg(newer->pythonVersion);
    return IncidentEvent{.kind = "hashes_differ", .host = older->name, .message = text};
}

} // namespace paceline

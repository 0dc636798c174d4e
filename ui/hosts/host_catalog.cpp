#include "ui/hosts/host_catalog.h"

#include "core/hosts/provisioning.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"

namespace paceline {
namespace {

/// The name of this machine in a run file that lists no hosts.
constexpr const char* implicitHostName = "local";

/// The keys of an entry of `cluster.hosts` that say how to connect, each with its member of SavedHost.
constexpr std::array connectionSettings{std::pair("name", &SavedHost::name), std::pair("ssh", &SavedHost::ssh),
                                        std::pair("python", &SavedHost::python),
                                        std::pair("workdir", &SavedHost::workdir)};

KeyPath clusterHostsPath() {
    return {"cluster", "hosts"};
}

KeyPath hostEntryPath(qsizetype index) {
    return clusterHostsPath() << QString::number(index);
}

KeyPath hostSettingPath(qsizetype index, const QString& key) {
    return hostEntryPath(index) << key;
}

bool listsNoHosts(const RunConfig& config) {
    const YamlNode* list = config.root.find(clusterHostsPath());
    return list == nullptr || list->isNull();
}

/// An edit addresses a host by its index, so the text must have exactly one entry for each host of the settings.
bool canEditHostList(const RunConfig& config) {
    const std::vector<HostSpec>& hosts = config.settings.cluster.hosts;
    if (!config.readable || std::ssize(hosts) > HostCatalog::maxRunHosts) {
        return false;
    }
    if (listsNoHosts(config)) {
        return true;
    }
    const YamlNode& list = *config.root.find(clusterHostsPath());
    return list.isList() && list.children.size() == hosts.size();
}

/// The run file's hosts, which have no card yet.
QList<ListedHost> listRunHosts(const ClusterSettings& cluster) {
    QList<ListedHost> hosts;
    for (const HostSpec& spec : cluster.hosts) {
        const SavedHost connection{.name = spec.name,
                                   .ssh = spec.ssh,
                                   .python = spec.python,
                                   .workdir = spec.workdir,
                                   .sshConfig = spec.isRemote() ? cluster.sshConfig : QString()};
        hosts.append({.connection = connection,
                      .index = hosts.size(),
                      .devices = spec.devices.value_or(QStringList()),
                      .address = spec.address});
    }
    return hosts.mid(0, HostCatalog::maxRunHosts);
}

/// Returns a device's standard spelling, or the text as it is if it names no device.
QString canonicalDeviceName(const QString& text) {
    try {
        return DeviceName::parse(text).text();
    } catch (const Failure&) {
        return text;
    }
}

/// Sets the list of devices at `path`. An existing list is edited item by item, so the items that stay keep their
/// comments.
QString withDeviceList(QString text, const KeyPath& path, const QStringList& devices) {
    const YamlNode root = parseYaml(text).root;
    const YamlNode* list = root.find(path);
    if (list == nullptr || !list->isList()) {
        return withValue(text, path, YamlNode::list(devices));
    }
    QStringList missing = devices;
    QList<qsizetype> unwantedIndices; // The last comes first, so that a removal doesn't shift the others.
    qsizetype itemCount = 0;
    for (const YamlNode& item : list->children) {
        const bool isWanted = missing.removeOne(canonicalDeviceName(item.text));
        if (!isWanted) {
            unwantedIndices.prepend(itemCount);
        }
        ++itemCount;
    }
    for (const QString& device : std::as_const(missing)) {
        text = withValue(text, path + KeyPath{QString::number(itemCount)}, YamlNode::scalar(device));
        ++itemCount;
    }
    for (const qsizetype index : unwantedIndices) {
        text = withoutValue(text, path + KeyPath{QString::number(index)});
    }
    return text;
}

} // namespace

QString connectionKey(const SavedHost& host) {
    return QStringList{host.login(), host.python, host.workdir}.join('\n');
}

bool ListedHost::usesSavedSettings() const {
    return connectionKey(connection) == connectionKey(saved.value_or(SavedHost()));
}

void HostCatalog::update(const RunConfig& config, const QList<SavedHost>& saved) {
    const bool isSameFile = config.path == config_.path;
    if (!isSameFile) {
        removedEntries_.clear();
    }
    config_ = config;
    const QList<ListedHost> previousCards = hosts_;
    listSavedAndRemovedHosts(saved);
    placeRunHosts(isSameFile ? previousCards : QList<ListedHost>());
    // The previous order is restored, so that no card moves away from under the mouse pointer.
    std::ranges::stable_sort(hosts_, {}, [&](const ListedHost& host) {
        return std::ranges::find(previousCards, host.key, &ListedHost::key) - previousCards.begin();
    });
    for (ListedHost& host : hosts_) {
        host.visibleDevices = visibleDevicesOf(host);
    }
    isEditable_ = canEditHostList(config);
}

std::optional<QString> HostCatalog::visibleDevicesOf(const ListedHost& host) const {
    const Settings& settings = config_.settings;
    const HostSpec spec =
        host.isInRun() ? settings.cluster.hosts[static_cast<size_t>(host.index)] : removedEntries_.value(host.key).spec;
    return machineRequestFor(spec, settings.workload.runtime.env).visibleDevices;
}

/// Starts the list anew. This machine always has a card, and comes first.
void HostCatalog::listSavedAndRemovedHosts(const QList<SavedHost>& saved) {
    hosts_ = {ListedHost{.key = SavedHost().login(), .connection = {.name = implicitHostName}}};
    for (const SavedHost& host : saved) {
        const ListedHost card{.key = host.login(), .connection = host, .saved = host};
        if (card.isRemote()) {
            hosts_.append(card);
        } else {
            hosts_.first() = card;
        }
    }
    for (auto removed = removedEntries_.cbegin(); removed != removedEntries_.cend(); ++removed) {
        const auto card = std::ranges::find(hosts_, removed.key(), &ListedHost::key);
        if (card == hosts_.end()) {
            hosts_.append({.key = removed.key(), .connection = removed->connection});
        } else {
            card->connection = removed->connection;
        }
    }
}

/// Gives each of the run file's hosts a card. A run may name one machine twice, so `ssh` alone doesn't identify a card.
/// The hosts are matched in passes, from the strictest test to the loosest, and the rest get new cards.
void HostCatalog::placeRunHosts(const QList<ListedHost>& previousCards) {
    const auto hasSameLogin = [](const ListedHost& card, const SavedHost& connection) {
        return card.connection.login() == connection.login();
    };
    const auto hasSameLoginAndName = [&](const ListedHost& card, const SavedHost& connection) {
        return hasSameLogin(card, connection) && card.connection.name == connection.name;
    };
    const auto showedThisHost = [&](const ListedHost& card, const SavedHost& connection) {
        return card.isInRun() && hasSameLoginAndName(card, connection);
    };
    const auto hasDefaultSshConfig = [](const ListedHost& card, const SavedHost& /*connection*/) {
        return card.connection.sshConfig.isEmpty();
    };
    const QList<ListedHost> cards = hosts_; // This is a copy, because placing a host changes `hosts_`.
    QList<ListedHost> unplaced = listRunHosts(config_.settings.cluster);
    unplaced = placeOnMatchingCards(unplaced, previousCards, showedThisHost);
    unplaced = placeOnMatchingCards(unplaced, cards, hasSameLoginAndName);
    unplaced = placeOnMatchingCards(unplaced, cards, hasSameLogin);
    unplaced = placeOnMatchingCards(unplaced, cards, hasDefaultSshConfig);
    for (const ListedHost& host : std::as_const(unplaced)) {
        QString key = host.connection.login();
        while (!tryPlace(host, key)) {
            key += "\n" + host.connection.name;
        }
    }
}

QList<ListedHost> HostCatalog::placeOnMatchingCards(const QList<ListedHost>& unplaced, const QList<ListedHost>& cards,
                                                    const CardMatcher& matches) {
    QList<ListedHost> stillUnplaced;
    for (const ListedHost& host : unplaced) {
        bool isPlaced = false;
        for (const ListedHost& card : cards) {
            if (!isPlaced && card.connection.ssh == host.connection.ssh && matches(card, host.connection)) {
                isPlaced = tryPlace(host, card.key);
            }
        }
        if (!isPlaced) {
            stillUnplaced.append(host);
        }
    }
    return stillUnplaced;
}

bool HostCatalog::tryPlace(ListedHost host, const QString& key) {
    host.key = key;
    const auto card = std::ranges::find(hosts_, key, &ListedHost::key);
    if (card == hosts_.end()) {
        hosts_.append(host);
        return true;
    }
    if (card->isInRun()) {
        return false;
    }
    host.saved = card->saved;
    *card = host;
    return true;
}

ListedHost HostCatalog::find(const QString& key) const {
    const auto found = std::ranges::find(hosts_, key, &ListedHost::key);
    return found == hosts_.end() ? ListedHost() : *found;
}

QString HostCatalog::withHost(QString text, const ListedHost& host, const QStringList& devices) const {
    text = withExplicitHostList(text);
    qsizetype index = host.index;
    if (!host.isInRun()) {
        index = std::ranges::count_if(hosts_, &ListedHost::isInRun);
        text = withValue(text, hostEntryPath(index), entryFor(host));
        text = withSshConfig(text, host, host.connection);
    }
    return devices.isEmpty() ? text : withDeviceList(text, hostSettingPath(index, "devices"), devices);
}

QString HostCatalog::withoutHost(const QString& text, const ListedHost& host) {
    if (std::ranges::count_if(hosts_, &ListedHost::isInRun) == 1) {
        throw Failure(message("last_host", "A run needs at least one device. Tick another first."));
    }
    const KeyPath path = hostEntryPath(host.index);
    if (const YamlNode* entry = config_.root.find(path)) {
        const HostSpec& spec = config_.settings.cluster.hosts[static_cast<size_t>(host.index)];
        removedEntries_[host.key] = {.connection = host.connection, .spec = spec, .yaml = *entry};
    }
    return withoutValue(text, path);
}

QString HostCatalog::withConnection(QString text, const ListedHost& host, const SavedHost& connection) const {
    const auto isChanged = [&](const auto& setting) {
        return host.connection.*setting.second != connection.*setting.second;
    };
    if (std::ranges::any_of(connectionSettings, isChanged)) {
        text = withExplicitHostList(text);
    }
    for (const auto& [key, member] : connectionSettings) {
        const QString& value = connection.*member;
        if (value == host.connection.*member) {
            continue;
        }
        const KeyPath path = hostSettingPath(host.index, key);
        text = value.isEmpty() ? withoutValue(text, path) : withValue(text, path, YamlNode::scalar(value));
    }
    return withSshConfig(text, host, connection);
}

/// Appends -2, -3 and so on until no host of the run has the name.
QString HostCatalog::unusedName(const QString& preferredName) const {
    const auto isTaken = [this](const QString& name) {
        return std::ranges::any_of(
            hosts_, [&](const ListedHost& host) { return host.isInRun() && host.connection.name == name; });
    };
    QString name = preferredName;
    for (int number = 2; isTaken(name); ++number) {
        name = preferredName + "-" + QString::number(number);
    }
    return name;
}

/// Makes the entry of `cluster.hosts` for a host that joins the run. A host that was removed gets its old entry back.
YamlNode HostCatalog::entryFor(const ListedHost& host) const {
    YamlNode entry = removedEntries_.value(host.key).yaml;
    const bool isNew = entry.isNull();
    entry.set({"name"}, YamlNode::scalar(unusedName(host.connection.name)));
    if (isNew) {
        for (const auto& [key, member] : connectionSettings) {
            const QString& value = host.connection.*member;
            if (member != &SavedHost::name && !value.isEmpty()) {
                entry.set({key}, YamlNode::scalar(value));
            }
        }
    }
    return entry;
}

/// A run file that lists no hosts trains on this machine. This writes that host out, so it stays when another is added.
QString HostCatalog::withExplicitHostList(const QString& text) const {
    if (!listsNoHosts(config_)) {
        return text;
    }
    return withValue(withoutValue(text, clusterHostsPath()), hostSettingPath(0, "name"),
                     YamlNode::scalar(implicitHostName));
}

/// Sets `cluster.ssh_config` to the file that `connection` needs. All SSH hosts of a run share that setting, so this
/// throws a Failure if it would change for another host.
QString HostCatalog::withSshConfig(const QString& text, const ListedHost& host, const SavedHost& connection) const {
    if (connection.sshConfig.isEmpty() || connection.sshConfig == config_.settings.cluster.sshConfig) {
        return text;
    }
    const auto otherSshHost = std::ranges::find_if(
        hosts_, [&](const ListedHost& other) { return other.isInRun() && other.isRemote() && other.key != host.key; });
    if (otherSshHost != hosts_.end()) {
        throw Failure(message("two_ssh_configs",
                              "%1 is reached through %2, but %3 through another SSH configuration, and a run has only "
                              "one. Include one file in the other, and edit the hosts to use it.")
                          .arg(connection.name)
                          .arg(connection.sshConfig)
                          .arg(otherSshHost->connection.name));
    }
    return withValue(text, {"cluster", "ssh_config"}, YamlNode::scalar(connection.sshConfig));
}

} // namespace paceline

#include "ui/hosts/roster.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"

#include <QJsonArray>

namespace paceline {
namespace {

/// What a run without a list of hosts calls this machine.
constexpr const char* unlistedHostName = "local";

KeyPath rosterPath(qsizetype index = -1, const QString& key = {}) {
    KeyPath path{"cluster", "hosts", index < 0 ? QString() : QString::number(index), key};
    path.removeAll(QString());
    return path;
}

bool listsNoHosts(const RunConfig& config) {
    const YamlNode* list = config.root.find(rosterPath());
    return list == nullptr || list->isNull();
}

QString usualDeviceName(const QString& typed) {
    try {
        return DeviceName::parse(typed).text();
    } catch (const Failure&) {
        return typed;
    }
}

/// Item by item where there is a list, so that the comments on those that stay do so too.
QString withDeviceList(QString text, const KeyPath& path, QStringList wanted) {
    const YamlNode root = parseYaml(text).root;
    const YamlNode* list = root.find(path);
    if (list == nullptr || !list->isList()) {
        YamlNode made;
        made.kind = YamlNode::Kind::List;
        std::ranges::transform(wanted, std::back_inserter(made.children), &YamlNode::scalar);
        return withValue(text, path, made);
    }
    QList<qsizetype> dropped;
    qsizetype size = 0;
    for (const YamlNode& device : list->children) {
        if (!wanted.removeOne(usualDeviceName(device.text))) {
            dropped.prepend(size);
        }
        ++size;
    }
    for (const QString& device : std::as_const(wanted)) {
        text = withValue(text, path + KeyPath{QString::number(size++)}, YamlNode::scalar(device));
    }
    for (const qsizetype index : dropped) {
        text = withoutValue(text, path + KeyPath{QString::number(index)});
    }
    return text;
}

} // namespace

QString RosterHost::wayOf(const SavedHost& host) {
    return QStringList{host.login(), host.python, host.workdir}.join('\n');
}

bool RosterHost::isOwn() const {
    return wayOf(reach) == wayOf(saved.value_or(SavedHost()));
}

void Roster::update(const RunConfig& config, const QList<SavedHost>& saved) {
    const bool sameFile = config.path == config_.path;
    if (!sameFile) {
        parked_.clear();
    }
    config_ = config;
    const QList<RosterHost> before = std::exchange(hosts_, {{SavedHost().login(), {unlistedHostName}}});
    for (const SavedHost& host : saved) {
        (host.ssh.isEmpty() ? hosts_.first() : hosts_.emplace_back()) = RosterHost{host.login(), host, host};
    }
    for (auto parked = parked_.cbegin(); parked != parked_.cend(); ++parked) {
        const auto card = std::ranges::find(hosts_, parked.key(), &RosterHost::key);
        (card == hosts_.end() ? hosts_.emplace_back(RosterHost{parked.key(), {}}) : *card).reach = parked->reach;
    }
    const QJsonArray entries = valueAt(config.settings, "cluster.hosts").toArray();
    placeRunHosts(entries, sameFile ? before : QList<RosterHost>());
    // No card moves under the pointer.
    std::ranges::stable_sort(hosts_, {}, [&](const RosterHost& host) {
        return std::ranges::find(before, host.key, &RosterHost::key) - before.begin();
    });
    const YamlNode* list = config.root.find(rosterPath());
    editable_ = config.readable && entries.size() <= mostRunHosts &&
                (listsNoHosts(config) || (list->isList() && std::ssize(list->children) == entries.size()));
}

/// A run may name one machine twice, so each entry first looks for the card that had it, or that has its name.
void Roster::placeRunHosts(const QJsonArray& entries, const QList<RosterHost>& before) {
    const QString sshConfig = valueAt(config_.settings, "cluster.ssh_config").toString();
    QList<RosterHost> waiting;
    for (const QJsonValue entry : entries) {
        const QString ssh = entry["ssh"].toString();
        waiting.append(
            {.key = {},
             .reach = {entry["name"].toString(), ssh, entry["python"].toString(), entry["workdir"].toString(),
                       ssh.isEmpty() ? QString() : sshConfig},
             .index = waiting.size(),
             .devices = entry["devices"].isArray() ? entry["devices"].toVariant().toStringList() : QStringList(),
             .address = entry["address"].toString()});
    }
    waiting = waiting.mid(0, mostRunHosts);
    const auto place = [this](RosterHost host, const QString& key) {
        const auto card = std::ranges::find(hosts_, key, &RosterHost::key);
        if (key.isEmpty() || (card != hosts_.end() && card->isUsed())) {
            return false;
        }
        host.key = key;
        host.saved = card == hosts_.end() ? std::nullopt : card->saved;
        (card == hosts_.end() ? hosts_.emplace_back() : *card) = host;
        return true;
    };
    const auto placeBy = [&](const QList<RosterHost>& cards, const auto& fits) {
        for (qsizetype index = 0; index < waiting.size();) {
            const RosterHost& host = waiting[index];
            const bool placed = std::ranges::any_of(cards, [&](const RosterHost& card) {
                return card.reach.ssh == host.reach.ssh && fits(card, host.reach) && place(host, card.key);
            });
            if (placed) {
                waiting.removeAt(index);
            } else {
                ++index;
            }
        }
    };
    const QList<RosterHost> known = hosts_;
    const auto isNamesake = [](const RosterHost& card, const SavedHost& reach) {
        return card.reach.login() == reach.login() && card.reach.name == reach.name;
    };
    placeBy(before,
            [&](const RosterHost& card, const SavedHost& reach) { return card.isUsed() && isNamesake(card, reach); });
    placeBy(known, isNamesake);
    placeBy(known, [](const RosterHost& card, const SavedHost& reach) { return card.reach.login() == reach.login(); });
    placeBy(known, [](const RosterHost& card, const SavedHost&) { return card.reach.sshConfig.isEmpty(); });
    for (const RosterHost& host : std::as_const(waiting)) {
        for (QString key = host.reach.login(); !place(host, key);) {
            key += "\n" + host.reach.name;
        }
    }
}

RosterHost Roster::find(const QString& key) const {
    const auto found = std::ranges::find(hosts_, key, &RosterHost::key);
    return found == hosts_.end() ? RosterHost() : *found;
}

/// Without a list the run is on this machine, which must stay when another joins it.
QString Roster::withList(const QString& text) const {
    return listsNoHosts(config_)
               ? withValue(withoutValue(text, rosterPath()), rosterPath(0, "name"), YamlNode::scalar(unlistedHostName))
               : text;
}

QString Roster::withSshConfig(const QString& text, const RosterHost& host, const SavedHost& reach) const {
    if (reach.sshConfig.isEmpty() || reach.sshConfig == valueAt(config_.settings, "cluster.ssh_config").toString()) {
        return text;
    }
    const auto other = std::ranges::find_if(
        hosts_, [&](const RosterHost& one) { return one.isUsed() && !one.isLocal() && one.key != host.key; });
    if (other != hosts_.end()) {
        throw Failure(message("two_ssh_configs",
                              "%1 is reached through %2, but %3 through another SSH configuration, and a run has only "
                              "one. Include one file in the other, and edit the hosts to use it.")
                          .arg(reach.name)
                          .arg(reach.sshConfig)
                          .arg(other->reach.name));
    }
    return withValue(text, {"cluster", "ssh_config"}, YamlNode::scalar(reach.sshConfig));
}

QString Roster::withHost(QString text, const RosterHost& host, const QStringList& devices) const {
    text = withList(text);
    qsizetype index = host.index;
    if (!host.isUsed()) {
        index = std::ranges::count_if(hosts_, &RosterHost::isUsed);
        const auto isTaken = [this](const QString& name) {
            return std::ranges::any_of(hosts_,
                                       [&](const RosterHost& one) { return one.isUsed() && one.reach.name == name; });
        };
        YamlNode entry = parked_.value(host.key).entry;
        const bool returns = !entry.isNull();
        QString name = host.reach.name;
        for (int number = 2; isTaken(name); ++number) {
            name = host.reach.name + "-" + QString::number(number);
        }
        entry.set({"name"}, YamlNode::scalar(name));
        for (const char* key : {"ssh", "python", "workdir"}) {
            if (const QJsonValue value = host.reach.entry().value(key); value.isString() && !returns) {
                entry.set({key}, YamlNode::scalar(value.toString()));
            }
        }
        text = withSshConfig(withValue(text, rosterPath(index), entry), host, host.reach);
    }
    return devices.isEmpty() ? text : withDeviceList(text, rosterPath(index, "devices"), devices);
}

QString Roster::withoutHost(const QString& text, const RosterHost& host) {
    if (std::ranges::count_if(hosts_, &RosterHost::isUsed) == 1) {
        throw Failure(message("last_host", "A run needs at least one device. Tick another first."));
    }
    if (const YamlNode* entry = config_.root.find(rosterPath(host.index))) {
        parked_[host.key] = {host.reach, *entry};
    }
    return withoutValue(text, rosterPath(host.index));
}

QString Roster::withReach(QString text, const RosterHost& host, const SavedHost& reach) const {
    const QJsonObject before = host.reach.entry();
    const QJsonObject after = reach.entry();
    text = before == after ? text : withList(text);
    for (const char* key : {"name", "ssh", "python", "workdir"}) {
        if (before[key] != after[key]) {
            text = after.contains(key)
                       ? withValue(text, rosterPath(host.index, key), YamlNode::scalar(after[key].toString()))
                       : withoutValue(text, rosterPath(host.index, key));
        }
    }
    return withSshConfig(text, host, reach);
}

} // namespace paceline

#include "core/hosts/saved_hosts.h"

#include "core/base/message.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QDir>
#include <QLockFile>

#include <functional>

namespace paceline {
namespace {

constexpr int savedHostsVersion = 1;
constexpr int savedHostsLockMilliseconds = 500;
constexpr qint64 maxSavedHostsFileBytes = 1 << 20;

/// The content of hosts.json.
struct SavedHostList {
    int version = 0;
    QList<SavedHost> hosts = {};

    static void fields(auto& self, auto& field) {
        field("version", self.version);
        field("hosts", self.hosts);
    }
};

/// fromJson() skips a value of the wrong type. The next save would then drop it, so such a file is refused instead.
bool hasWellFormedHosts(const QJsonObject& json) {
    const QJsonValue hosts = json["hosts"];
    for (const QJsonValue host : hosts.toArray()) {
        if (!host["name"].isString()) {
            return false;
        }
        for (const char* key : {"ssh", "python", "workdir", "ssh_config"}) {
            if (!host[key].isString() && !host[key].isUndefined()) {
                return false;
            }
        }
    }
    return hosts.isArray();
}

QList<SavedHost> changeSavedHosts(const std::function<void(QList<SavedHost>&)>& change) {
    QDir().mkpath(dataFolder());
    QLockFile lock(savedHostsFile() + ".lock");
    if (!lock.tryLock(savedHostsLockMilliseconds)) {
        throw Failure(message("hosts_locked", "Cannot lock %1. Check that its folder is writable, and try again.")
                          .arg(savedHostsFile()));
    }
    SavedHostList list{.version = savedHostsVersion, .hosts = readSavedHosts()};
    change(list.hosts);
    writeFile(savedHostsFile(), QJsonDocument(toJson(list)).toJson());
    return list.hosts;
}

/// Throws a Failure if `host` has the login or the name of one of the `others`, or if the list is full.
void checkHostCanBeAdded(const SavedHost& host, const QList<SavedHost>& others) {
    for (const SavedHost& other : others) {
        if (other.login() == host.login()) {
            throw Failure(message("host_saved", "This host is saved already, as '%1'. Edit that one.").arg(other.name));
        }
        if (other.name == host.name) {
            throw Failure(
                message("host_name_saved", "Another saved host is named '%1'. Choose another name.").arg(host.name));
        }
    }
    if (others.size() == maxSavedHosts) {
        throw Failure(message("too_many_hosts", "At most %1 hosts can be saved. Forget one first.").arg(maxSavedHosts));
    }
}

} // namespace

QString savedHostsFile() {
    return dataFolder() + "/hosts.json";
}

QList<SavedHost> readSavedHosts() {
    const QString path = savedHostsFile();
    if (!QFileInfo::exists(path)) {
        return {};
    }
    const QByteArray text = readFile(toText(resolveWriteTarget(path)), maxSavedHostsFileBytes);
    const QJsonObject json = QJsonDocument::fromJson(text).object();
    const auto list = fromJson<SavedHostList>(json);
    if (list.version > savedHostsVersion) {
        throw Failure(message("hosts_newer",
                              "%1 was written by a newer Paceline, and is left as it is. Upgrade to use its hosts.")
                          .arg(path));
    }
    if (list.version != savedHostsVersion || !hasWellFormedHosts(json) || list.hosts.size() > maxSavedHosts) {
        throw Failure(
            message("hosts_damaged", "%1 is not a list of saved hosts, and is left as it is. Correct or remove it.")
                .arg(path));
    }
    return list.hosts;
}

QList<SavedHost> saveHost(const SavedHost& host, const QString& replacedLogin) {
    if (!host.ssh.isEmpty()) {
        SshTarget::parse(host.ssh); // It throws a Failure if the text is malformed.
    }
    return changeSavedHosts([&](QList<SavedHost>& hosts) {
        // If no host is replaced, this is the end of the list.
        const qsizetype index = std::ranges::find(hosts, replacedLogin, &SavedHost::login) - hosts.begin();
        hosts.removeIf([&](const SavedHost& other) { return other.login() == replacedLogin; });
        checkHostCanBeAdded(host, hosts);
        hosts.insert(index, host);
    });
}

QList<SavedHost> forgetHost(const QString& login) {
    return changeSavedHosts(
        [&](QList<SavedHost>& hosts) { hosts.removeIf([&](const SavedHost& host) { return host.login() == login; }); });
}

} // namespace paceline

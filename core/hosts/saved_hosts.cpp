#include "core/hosts/saved_hosts.h"

#include "core/base/message.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLockFile>

#include <functional>

namespace paceline {
namespace {

constexpr int savedHostsVersion = 1;

QList<SavedHost> changeSavedHosts(const std::function<void(QList<SavedHost>&)>& change) {
    QDir().mkpath(dataFolder());
    QLockFile lock(savedHostsFile() + ".lock");
    if (!lock.tryLock(500)) {
        throw Failure(message("hosts_locked", "Cannot lock %1. Check that its folder is writable, and try again.")
                          .arg(savedHostsFile()));
    }
    QList<SavedHost> hosts = readSavedHosts();
    change(hosts);
    QJsonArray entries;
    for (const SavedHost& host : hosts) {
        QJsonObject entry = host.entry();
        if (!host.sshConfig.isEmpty()) {
            entry["ssh_config"] = host.sshConfig;
        }
        entries << entry;
    }
    writeFile(savedHostsFile(),
              QJsonDocument(QJsonObject{{"version", savedHostsVersion}, {"hosts", entries}}).toJson());
    return hosts;
}

} // namespace

QJsonObject SavedHost::entry() const {
    QJsonObject fields;
    for (const auto& [key, value] :
         {std::pair("name", name), std::pair("ssh", ssh), std::pair("python", python), std::pair("workdir", workdir)}) {
        if (!value.isEmpty()) {
            fields[key] = value;
        }
    }
    return fields;
}

QString savedHostsFile() {
    return dataFolder() + "/hosts.json";
}

QList<SavedHost> readSavedHosts() {
    const QString path = savedHostsFile();
    if (!QFileInfo::exists(path)) {
        return {};
    }
    const QJsonObject stored = QJsonDocument::fromJson(readFile(toText(behindLinks(path)), 1 << 20)).object();
    if (stored["version"].toInt() > savedHostsVersion) {
        throw Failure(message("hosts_newer",
                              "%1 was written by a newer Paceline, and is left as it is. Upgrade to use its hosts.")
                          .arg(path));
    }
    const QJsonArray entries = stored["hosts"].toArray();
    const auto isWhole = [](const QJsonValue& entry) {
        return entry["name"].isString() &&
               std::ranges::all_of(std::array{"ssh", "python", "workdir", "ssh_config"},
                                   [&](const char* key) { return entry[key].isString() || entry[key].isUndefined(); });
    };
    if (stored["version"] != savedHostsVersion || !stored["hosts"].isArray() || entries.size() > mostSavedHosts ||
        !std::all_of(entries.begin(), entries.end(), isWhole)) {
        throw Failure(
            message("hosts_damaged", "%1 is not a list of saved hosts, and is left as it is. Correct or remove it.")
                .arg(path));
    }
    QList<SavedHost> hosts;
    for (const QJsonValue entry : entries) {
        hosts.append({entry["name"].toString(), entry["ssh"].toString(), entry["python"].toString(),
                      entry["workdir"].toString(), entry["ssh_config"].toString()});
    }
    return hosts;
}

QList<SavedHost> saveHost(const SavedHost& host, const QString& replaced) {
    if (!host.ssh.isEmpty()) {
        SshTarget::parse(host.ssh);
    }
    return changeSavedHosts([&](QList<SavedHost>& hosts) {
        const qsizetype place = std::ranges::find(hosts, replaced, &SavedHost::login) - hosts.begin();
        hosts.removeIf([&](const SavedHost& other) { return other.login() == replaced; });
        for (const SavedHost& other : hosts) {
            if (other.login() == host.login()) {
                throw Failure(
                    message("host_saved", "This host is saved already, as '%1'. Edit that one.").arg(other.name));
            }
            if (other.name == host.name) {
                throw Failure(message("host_name_saved", "Another saved host is named '%1'. Choose another name.")
                                  .arg(host.name));
            }
        }
        if (hosts.size() == mostSavedHosts) {
            throw Failure(
                message("too_many_hosts", "At most %1 hosts can be saved. Forget one first.").arg(mostSavedHosts));
        }
        hosts.insert(place, host);
    });
}

QList<SavedHost> forgetHost(const QString& login) {
    return changeSavedHosts([&](QList<SavedHost>& hosts) {
        hosts.removeIf([&](const SavedHost& other) { return other.login() == login; });
    });
}

} // namespace paceline

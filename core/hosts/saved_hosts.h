#pragma once

// The hosts that the user has added, kept across runs in hosts.json of Paceline's folder.

#include <QJsonObject>
#include <QList>

namespace paceline {

constexpr qsizetype mostSavedHosts = 64;

/// How to reach a host. What is empty has its default.
struct SavedHost {
    QString name = {};
    QString ssh = {}; ///< Empty for this machine.
    QString python = {};
    QString workdir = {};
    QString sshConfig = {};

    /// As a run file's `cluster.hosts` would have it.
    [[nodiscard]] QJsonObject entry() const;
    /// Equal for two that are the same login.
    [[nodiscard]] QString login() const { return ssh + "\n" + sshConfig; }
    bool operator==(const SavedHost&) const = default;
};

QString savedHostsFile();

/// Throws a Failure if the file is damaged, or of a newer version.
QList<SavedHost> readSavedHosts();

/// These change what is stored at that moment, so two windows lose none of each other's hosts. They return the new
/// list; or throw a Failure, and leave the file as it was. `replaced` is the login of the host that is being edited.
QList<SavedHost> saveHost(const SavedHost& host, const QString& replaced = {});
QList<SavedHost> forgetHost(const QString& login);

} // namespace paceline

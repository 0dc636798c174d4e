#pragma once

// The hosts that the user has added in the window. They are stored in hosts.json, in Paceline's folder.
//
// Each change locks the file and reads it again, so two windows don't lose each other's hosts. If a change throws a
// Failure, the file stays as it was.

#include "core/contract/host_spec.h"

#include <QList>

namespace paceline {

constexpr qsizetype maxSavedHosts = 64;

/// How to reach a saved host. An empty member means its default.
struct SavedHost {
    QString name = {};
    QString ssh = {}; ///< It is empty for this machine.
    QString python = {};
    QString workdir = {};
    QString sshConfig = {};

    /// The host as an entry of a run file's `cluster.hosts`.
    [[nodiscard]] HostSpec spec() const { return {.name = name, .ssh = ssh, .python = python, .workdir = workdir}; }
    /// A key that is equal for two saved hosts that log in to the same account in the same way.
    [[nodiscard]] QString login() const { return ssh + "\n" + sshConfig; }
    bool operator==(const SavedHost&) const = default;

    static void fields(auto& self, auto& field) {
        field("name", self.name, Stored::OmitIfEmpty);
        field("ssh", self.ssh, Stored::OmitIfEmpty);
        field("python", self.python, Stored::OmitIfEmpty);
        field("workdir", self.workdir, Stored::OmitIfEmpty);
        field("ssh_config", self.sshConfig, Stored::OmitIfEmpty);
    }
};

QString savedHostsFile();

/// Throws a Failure if the file is damaged, or was written by a newer Paceline.
QList<SavedHost> readSavedHosts();

/// Adds a host, or puts it in the place of the one whose login() is `replacedLogin`. Returns the new list.
QList<SavedHost> saveHost(const SavedHost& host, const QString& replacedLogin = {});

/// Removes the host with this login(), and returns the new list.
QList<SavedHost> forgetHost(const QString& login);

} // namespace paceline

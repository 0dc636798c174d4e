#pragma once

// Lists the hosts that the user's SSH configuration names, so that they can be offered as suggestions.

#include <QList>
#include <QString>

namespace paceline {

/// A name on a `Host` line of an SSH configuration.
struct SshAlias {
    QString alias;
    QString hostName = {}; ///< The `HostName` of the alias's own block, if it has one.
};

/// Returns the aliases of `file` and of the files that it includes, in order. Patterns such as `*.lab` are left out.
/// An empty `file` means ~/.ssh/config. It runs no program, and skips files that can't be read.
QList<SshAlias> sshAliases(const QString& file);

} // namespace paceline

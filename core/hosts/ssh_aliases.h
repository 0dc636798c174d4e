#pragma once

#include <QList>
#include <QString>

namespace paceline {

struct SshAlias {
    QString alias;
    QString hostName = {}; ///< If its own block gives one.
};

/// The names on the Host lines of an SSH configuration and of the files that it includes, in order, without patterns.
/// An empty `file` is the user's own. It runs nothing, and skips what can't be read.
QList<SshAlias> sshAliases(const QString& file);

} // namespace paceline

#pragma once

// Recognises the files that hold a user's credentials. They stay on this machine unless the run file names them.

#include "core/snapshot/ignore_rules.h"

#include <QFileInfo>

namespace paceline {

/// Whether a file of the project has a name such as .env.local, .netrc or id_rsa, or holds a private key. It is false
/// if a pattern of `include` names the file itself.
bool isSecretFile(const QFileInfo& file, const IgnoreRules& include);

/// The same for the file `name` of a data folder. A sample may quote a key, and a data set may have millions of files.
/// So a file counts only if it is nothing but a key, and is read only if its name or its place suggests that.
bool isSecretDataFile(const QString& root, const QString& name, const IgnoreRules& include);

} // namespace paceline

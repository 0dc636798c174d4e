#pragma once

// Recognises the files that hold a user's credentials. They stay on this machine unless the run file names them.

#include "core/snapshot/ignore_rules.h"

#include <QFileInfo>

namespace paceline {

/// Whether a file has a name such as .env.local, .netrc or id_rsa, or holds a private key. It is false if a pattern of
/// `include` names the file itself. A pattern for its folder, or a bare *, is not enough.
bool isSecretFile(const QFileInfo& file, const IgnoreRules& include);

} // namespace paceline

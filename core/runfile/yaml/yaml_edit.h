#pragma once

// Edits change as little of the text as they can, so comments, order and layout stay. Each result is read back, and
// must differ from the original in that one value alone. If that can't be done, they throw a Failure.

#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

QString withValue(const QString& text, const KeyPath& path, const YamlNode& value);

/// Also removes a map that this leaves empty.
QString withoutValue(const QString& text, KeyPath path);

/// Gives the entry of a map at `path` another key, where it stands.
QString withKey(const QString& text, const KeyPath& path, const QString& key);

/// Moves an entry of the list at `path`, with the comments above it and on its line, so that its index is `to`.
QString withEntryMoved(const QString& text, const KeyPath& path, size_t from, size_t to);

} // namespace paceline

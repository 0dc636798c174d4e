#pragma once

// Edits the text of a YAML or JSON file in place.
//
// Each edit returns the new text, and changes as little as it can, so that comments, order and layout stay. The result
// is parsed again, and must differ from the original only as was asked. If no such text is found, the edit throws a
// Failure.

#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

/// Sets the value at `path`, and adds the maps on the way to it.
QString withValue(const QString& text, const KeyPath& path, const YamlNode& value);

/// Removes the value at `path`, and any map around it that this leaves empty.
QString withoutValue(const QString& text, KeyPath path);

/// Renames the map entry at `path` without moving it.
QString withKey(const QString& text, const KeyPath& path, const QString& key);

/// Moves an entry of the list at `path` so that its index is `to`. The comments above it and on its line go along.
QString withEntryMoved(const QString& text, const KeyPath& path, size_t from, size_t to);

} // namespace paceline

#pragma once

#include "core/runfile/yaml/yaml_scalar.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace paceline {

/// The steps to a node: keys, and list indices as digits.
using KeyPath = QStringList;

/// Reads `cluster.hosts[0].name`, or `cluster.hosts.0.name`.
KeyPath splitKey(const QString& key);
QString joinKey(const KeyPath& path);

/// A YAML value that knows where it stands in its text. Scalars stay text: the field table gives them their type.
struct YamlNode {
    enum class Kind : uint8_t { Null, Scalar, List, Map };

    Kind kind = Kind::Null;
    QString text;
    bool quoted = false;
    std::vector<YamlNode> children;
    QString key; ///< Within its map.
    bool keyQuoted = false;
    int line = 0; ///< Of the key, if it has one.

    // Byte offsets into the UTF-8 text. They mean nothing below an alias, or in a merged entry.
    qsizetype keyBegin = 0;
    qsizetype keyEnd = 0;
    qsizetype begin = 0; ///< Before any anchor or tag.
    qsizetype end = 0;
    bool flow = false;
    bool alias = false;
    bool merged = false; ///< Came from a merge key.
    size_t anchor = 0;

    static YamlNode scalar(const QString& text);

    [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
    [[nodiscard]] bool isScalar() const { return kind == Kind::Scalar; }
    [[nodiscard]] bool isList() const { return kind == Kind::List; }
    [[nodiscard]] bool isMap() const { return kind == Kind::Map; }

    [[nodiscard]] const YamlNode* child(const QString& step) const;
    [[nodiscard]] const YamlNode* find(const KeyPath& path) const;
    /// The line of the node at `path`, or of the nearest one above it.
    [[nodiscard]] int lineOf(const KeyPath& path) const;

    /// On one line, in YAML's flow style or as JSON.
    /// `typed` says that the node lies within workload_config, where JSON has to keep YAML's types.
    [[nodiscard]] QString flowText(bool json = false, bool typed = false) const;
    [[nodiscard]] QString keyText(bool json = false, bool typed = false) const;
    /// What YAML takes them for. Empty for text.
    [[nodiscard]] std::optional<TypedScalar> typedValue() const;
    [[nodiscard]] std::optional<TypedScalar> typedKey() const;
    /// Whether both read the same. The order of keys doesn't count, nor does null against an empty collection.
    /// Within workload_config they do, and so do the types of keys and values.
    [[nodiscard]] bool sameValue(const YamlNode& other, bool typed = false) const;

    /// Sets the node at `path`, making maps on the way; an index one past a list's end appends. Throws a Failure.
    void set(const KeyPath& path, YamlNode value);
    void remove(const KeyPath& path);
};

} // namespace paceline

#pragma once

// The tree that a run file is parsed into, and the paths that address its nodes.

#include "core/runfile/yaml/yaml_scalar.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace paceline {

/// The steps from the root to a node: map keys, and list indices as digits.
using KeyPath = QStringList;

/// Splits a key such as `cluster.hosts[0].name` or `cluster.hosts.0.name` into its steps.
KeyPath splitKey(const QString& key);
/// Joins the steps into a key such as `cluster.hosts[0].name`.
QString joinKey(const KeyPath& path);

/// How a node is written on one line.
struct FlowStyle {
    bool json = false; ///< Otherwise it is YAML's flow style, such as {a: [1, 2]}.
    /// The node lies within workload_config, so its keys and values must keep their YAML types. See yaml_scalar.h.
    bool keepTypes = false;
};

/// A YAML value that knows its position in the text. Scalars stay text, since the field table gives them their types.
struct YamlNode {
    enum class Kind : uint8_t { Null, Scalar, List, Map };

    Kind kind = Kind::Null;
    QString text; ///< The value of a scalar.
    bool quoted = false;
    std::vector<YamlNode> children;
    QString key; ///< The node's key in its parent, if that is a map.
    bool keyQuoted = false;
    int line = 0; ///< The line of the key, or of the value if there is no key.

    // These are byte offsets into the UTF-8 text. They mean nothing below an alias, or in a merged entry.
    qsizetype keyBegin = 0;
    qsizetype keyEnd = 0;
    qsizetype begin = 0; ///< The value begins with its anchor or tag, if it has one.
    qsizetype end = 0;

    bool flow = false;   ///< The collection is written in brackets or braces, not as an indented block.
    bool alias = false;  ///< The text has only *name here, and the value is a copy.
    bool merged = false; ///< The entry was copied into its map by the merge key <<.
    size_t anchor = 0;   ///< The parser's number for the node's &name, or 0 if it has none.

    static YamlNode scalar(const QString& text);
    /// A list of scalars.
    static YamlNode list(const QStringList& texts);

    [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
    [[nodiscard]] bool isScalar() const { return kind == Kind::Scalar; }
    [[nodiscard]] bool isList() const { return kind == Kind::List; }
    [[nodiscard]] bool isMap() const { return kind == Kind::Map; }
    [[nodiscard]] bool isCollection() const { return isList() || isMap(); }

    /// These return null if there is no such node.
    [[nodiscard]] const YamlNode* child(const QString& part) const;
    [[nodiscard]] const YamlNode* find(const KeyPath& path) const;
    /// The line of the node at `path`, or of its nearest ancestor that exists.
    [[nodiscard]] int lineOf(const KeyPath& path) const;

    /// These write the value or the key on one line.
    [[nodiscard]] QString flowText(FlowStyle style = {}) const;
    [[nodiscard]] QString keyText(FlowStyle style) const;
    /// These give the type that YAML sees in the value or the key. They are empty for plain text.
    [[nodiscard]] std::optional<TypedScalar> typedValue() const;
    [[nodiscard]] std::optional<TypedScalar> typedKey() const;

    /// Whether both nodes mean the same settings. The order of keys doesn't count, and null equals an empty collection.
    /// Within workload_config, or with `strict`, those differences do count, and so do the types of keys and values.
    [[nodiscard]] bool sameValue(const YamlNode& other, bool strict = false) const;

    /// Sets the node at `path`, and adds the collections on the way to it. An index one past a list's end appends, and
    /// a larger one throws a Failure.
    void set(const KeyPath& path, YamlNode value);
    void remove(const KeyPath& path);
};

} // namespace paceline

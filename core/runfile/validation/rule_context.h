#pragma once

// The state that all validation rules share.

#include "core/contract/settings.h"
#include "core/runfile/fields/field.h"
#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

/// What the validation rules work on. A rule checks several settings against each other, or fills in a default that
/// depends on other settings. Rules read the typed `settings`, and address a setting by its key to report or change it.
struct RuleContext {
    Settings& settings;
    const YamlNode& root; ///< The run file as the user wrote it, with any overrides.
    QString folder;       ///< The run file's folder.
    Problems& problems;

    /// The setting as JSON, for rules that treat several settings alike.
    [[nodiscard]] QJsonValue value(const QString& key) const;
    /// Changes a setting. This replaces `settings`, so don't call it while iterating over one of their lists.
    void set(const QString& key, const QJsonValue& value);

    /// The entries of `cluster.hosts`, or this machine alone if the run file has no such list.
    [[nodiscard]] std::vector<HostSpec> hostsOrThisMachine() const;

    /// Whether the user wrote a value, even an invalid one.
    [[nodiscard]] bool isGiven(const QString& key) const;
    /// Like isGiven(), but `optimizer: sgd` also counts as giving `optimizer.type`.
    [[nodiscard]] bool isGivenOrImplied(const Field& field) const;
    /// Whether an error or a warning has been reported for a key that starts with `keyPrefix`.
    [[nodiscard]] bool hasProblem(const QString& keyPrefix) const;

    void reportError(const QString& key, const Message& reason);
    void warn(const QString& key, const Message& reason);
};

/// The warning for a setting that has no effect while the setting `otherKey` has `otherValue`.
Message noEffectWhile(const QString& otherKey, const QString& otherValue);

} // namespace paceline

#pragma once

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"
#include "core/support/files.h"

namespace paceline {

/// What a rule that spans several settings looks at, and where it reports.
struct RuleContext {
    QJsonObject& settings;
    const YamlNode& root;
    QString folder; ///< The run file's.
    Problems& problems;

    [[nodiscard]] QJsonValue value(const QString& key) const { return valueAt(settings, key); }
    [[nodiscard]] bool given(const QString& key) const {
        const YamlNode* node = root.find(splitKey(key));
        return node != nullptr && !node->isNull();
    }
    [[nodiscard]] bool refused(const QString& key) const {
        return std::ranges::any_of(problems, [&](const Problem& problem) { return problem.key.startsWith(key); });
    }
    void report(const QString& key, const Message& reason, bool warning = false) const {
        problems.append({key, root.lineOf(splitKey(key)), reason, warning});
    }
};

} // namespace paceline

#include "core/runfile/validation/rule_context.h"

#include "core/support/files.h"
#include "core/support/settings_json.h"

namespace paceline {

QJsonValue RuleContext::value(const QString& key) const {
    return valueAt(settings.json, key);
}

void RuleContext::set(const QString& key, const QJsonValue& value) {
    settings = withSetting(settings, key, value);
}

std::vector<HostSpec> RuleContext::hostsOrThisMachine() const {
    if (value("cluster.hosts").isArray()) {
        return settings.cluster.hosts;
    }
    return {HostSpec()};
}

bool RuleContext::isGiven(const QString& key) const {
    const YamlNode* node = root.find(splitKey(key));
    return node != nullptr && !node->isNull();
}

bool RuleContext::isGivenOrImplied(const Field& field) const {
    return isGiven(field.key) || (field.key.endsWith(".type") && value(field.key) != field.defaultValue);
}

bool RuleContext::hasProblem(const QString& keyPrefix) const {
    return std::ranges::any_of(problems, [&](const Problem& problem) { return problem.key.startsWith(keyPrefix); });
}

void RuleContext::reportError(const QString& key, const Message& reason) {
    problems.append({.key = key, .line = root.lineOf(splitKey(key)), .message = reason});
}

void RuleContext::warn(const QString& key, const Message& reason) {
    problems.append({.key = key, .line = root.lineOf(splitKey(key)), .message = reason, .warning = true});
}

Message noEffectWhile(const QString& otherKey, const QString& otherValue) {
    return message("no_use", "This has no effect while %1 is %2.").arg(otherKey).arg(otherValue);
}

} // namespace paceline

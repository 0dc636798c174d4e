#include "core/runfile/fields/field.h"

#include "core/support/files.h"

#include <QRegularExpression>

namespace paceline {

Field& Field::defaultsTo(const QJsonValue& value) {
    defaultValue = value;
    return *this;
}

Field& Field::atLeast(double bound) {
    minimum = bound;
    return *this;
}

Field& Field::greaterThan(double bound) {
    minimum = bound;
    minimumIsExclusive = true;
    return *this;
}

Field& Field::atMost(double bound) {
    maximum = bound;
    return *this;
}

Field& Field::lessThan(double bound) {
    maximum = bound;
    maximumIsExclusive = true;
    return *this;
}

Field& Field::withItemCount(qsizetype fewest, qsizetype most) {
    minItems = fewest;
    maxItems = most;
    return *this;
}

Field& Field::withWords(QStringList allowedWords) {
    words = std::move(allowedWords);
    return *this;
}

Field& Field::withAlias(const QString& alias, const QString& word) {
    aliases.append({alias, word});
    return *this;
}

Field& Field::inUnit(const char* name) {
    unit = name;
    return *this;
}

Field& Field::asArgumentList() {
    isArgumentList = true;
    return *this;
}

Field& Field::asSentences() {
    holdsSentences = true;
    return *this;
}

Field& Field::changeableOnResume() {
    changesOnResume = true;
    return *this;
}

Field& Field::onlyFor(QList<WorkloadKind> workloadKinds) {
    kinds = std::move(workloadKinds);
    return *this;
}

Field& Field::onlyWhen(const QString& otherKey, QStringList values) {
    dependsOn = otherKey;
    enablingValues = std::move(values);
    return *this;
}

const Field* findField(const KeyPath& path) {
    // It matches the [2] of cluster.hosts[2].ssh.
    static const QRegularExpression listIndex(R"(\[\d+\])");
    const QString key = joinKey(path).replace(listIndex, "[]");
    const auto found = std::ranges::find(fieldTable(), key, &Field::key);
    return found == fieldTable().end() ? nullptr : &*found;
}

bool isInEffect(const Field& field, const Settings& settings) {
    if (!field.appliesTo(settings.workloadKind())) {
        return false;
    }
    return field.dependsOn.isEmpty() ||
           field.enablingValues.contains(valueAt(settings.json, field.dependsOn).toString());
}

} // namespace paceline

#include "core/runfile/fields/value_schema.h"

#include "core/runfile/fields/ddp_mode.h"
#include "core/runfile/fields/field_value.h"

#include <QJsonArray>
#include <QMap>
#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

// The patterns of this file use only the syntax that means the same in JavaScript and in Python.
// This one matches 3, -0.5, .5, 1_000 and 1e-3.
const QString numberPattern = R"([-+−]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+)(e[-+−]?\d+)?)";

/// The pattern that validation requires of a setting's text, or of each text in its list. It is empty if any will do.
QString requiredPatternOf(const QString& key) {
    const QString hash = inAnyCase("(sha256:)?(auto|([0-9]|a|b|c|d|e|f){64})");
    static const QMap<QString, QString> patterns = {
        {"workload.model_schema_hash", hash},
        {"workload.dataset.manifest_hash", hash},
        {"workload.patch_support", inAnyCase("(hot|warm|cold)(( *, *| +)(hot|warm|cold))*")},
        // models.net:build
        {"workload.runtime.workload_factory", R"(^\s*[^\s:./-][^\s:]*:[^\s:./-][^\s:/-]*\s*$)"},
        // numpy>=1.24
        {"workload.runtime.requirements", R"(^\s*[A-Za-z0-9][\w.\[\],<>=!~*+ -]*$)"},
        {"ddp.mode", inAnyCase(DdpMode::pattern())},
        // cuda:0, cpu:0-3
        {"cluster.hosts[].devices", inAnyCase(R"((auto|(cuda|cpu)( *: *\d+( *- *\d+)?)?)( *, *(cuda|cpu)[ :\d-]*)*)")},
        // me@gpu1:2222
        {"cluster.hosts[].ssh", R"(^\s*(ssh://)?(\w[\w.@-]*@)?(\[[\da-fA-F:.]+\]|\w[\w.+-]*)(:\d{1,5})?\s*$)"},
        // 10.0.0.2 or fe80::1%eth0
        {"cluster.hosts[].address",
         R"(^\s*([\dxXa-fA-F]+(\.[\dxXa-fA-F]+){1,3}|\d+|[\da-fA-F.]*:[\da-fA-F:.]+(%.+)?)\s*$)"}};
    return patterns.value(key);
}

/// Paceline reads `name: 1` as text, but an editor sees a number. So the schema accepts numbers and booleans too, where
/// their text could fit the pattern.
QJsonObject textSchema(const Field& field) {
    const QString pattern = requiredPatternOf(field.key);
    const auto fits = [&](const QString& text) {
        return pattern.isEmpty() || text.contains(QRegularExpression(pattern));
    };
    QJsonArray types = {"string"};
    if (fits("1")) {
        types.append("number");
    }
    if (fits("true")) {
        types.append("boolean");
    }
    return {{"type", types}, {"pattern", pattern.isEmpty() ? R"(\S)" : pattern}};
}

/// The schema also accepts a string that matches `textPattern`, because a number may be quoted, and YAML 1.1 reads 1e-3
/// as a string. A schema can't check the range of such a string.
QJsonObject numberSchema(const Field& field, const QString& textPattern = numberPattern) {
    QJsonObject schema{{"type", QJsonArray{field.holdsIntegers() ? "integer" : "number", "string"}},
                       {"pattern", inAnyCase(textPattern)}};
    if (std::isfinite(field.minimum)) {
        schema.insert(field.minimumIsExclusive ? "exclusiveMinimum" : "minimum", field.minimum);
    }
    if (std::isfinite(field.maximum)) {
        schema.insert(field.maximumIsExclusive ? "exclusiveMaximum" : "maximum", field.maximum);
    }
    return schema;
}

QJsonObject listSchema(const Field& field, const QJsonObject& itemSchema) {
    QJsonObject schema{{"type", "array"}, {"items", itemSchema}};
    if (field.minItems > 0) {
        schema.insert("minItems", field.minItems);
    }
    if (field.maxItems < std::numeric_limits<qsizetype>::max()) {
        schema.insert("maxItems", field.maxItems);
    }
    return schema;
}

QJsonObject anyCaseTextSchema(const QString& pattern) {
    return {{"type", "string"}, {"pattern", inAnyCase(pattern)}};
}

QJsonArray textListAlternatives(const Field& field) {
    const QJsonObject anyScalar{{"type", QJsonArray{"string", "number", "boolean"}}};
    if (field.isArgumentList) {
        const QJsonObject emptyMapping{{"const", QJsonObject()}};
        return {listSchema(field, anyScalar), anyScalar, emptyMapping};
    }
    // YAML reads `cuda: 0` in a list as a mapping.
    const QJsonObject singlePair{
        {"type", "object"}, {"minProperties", 1}, {"maxProperties", 1}, {"additionalProperties", anyScalar}};
    return {listSchema(field, {{"anyOf", QJsonArray{textSchema(field), singlePair}}}), textSchema(field)};
}

QJsonArray numberListAlternatives(const Field& field) {
    QJsonObject withoutBrackets = numberSchema(field, QString("%1(, +%1)*").arg(numberPattern));
    if (field.minItems > 1) {
        withoutBrackets.insert("type", "string");
    }
    return {listSchema(field, numberSchema(field)), withoutBrackets};
}

/// One schema for each way to write a value of the field's type.
QJsonArray typeAlternatives(const Field& field) {
    switch (field.type) {
    case FieldType::Integer:
    case FieldType::Number:
        return {numberSchema(field)};
    case FieldType::Flag:
        return {QJsonObject{{"type", "boolean"}}, QJsonObject{{"type", "integer"}, {"minimum", 0}, {"maximum", 1}},
                anyCaseTextSchema("true|false|yes|no|on|off|y|n|1|0")};
    case FieldType::Choice:
        return {choiceSchema(field.words)};
    case FieldType::Text:
    case FieldType::Path:
    case FieldType::HostPath:
        return {textSchema(field)};
    case FieldType::Texts:
        return textListAlternatives(field);
    case FieldType::Numbers:
        return numberListAlternatives(field);
    case FieldType::Integers:
        return {numberSchema(field), listSchema(field, numberSchema(field))};
    case FieldType::Environment:
        return {QJsonObject{
            {"type", "object"},
            {"propertyNames", QJsonObject{{"pattern", "^[A-Za-z_][A-Za-z_0-9]*$"}}},
            {"additionalProperties", QJsonObject{{"type", QJsonArray{"string", "number", "boolean", "null"}}}}}};
    case FieldType::Mapping:
        return {QJsonObject{{"type", "object"}}};
    case FieldType::Layers:
    case FieldType::Hosts:
        break;
    }
    return {QJsonObject{{"type", "array"}}};
}

/// Adds the schemas of the field's aliases, and of the words such as `auto` that may stand in place of a value.
void addWordAlternatives(QJsonArray& alternatives, const Field& field) {
    QStringList words = field.type == FieldType::Choice ? QStringList() : field.words;
    if (!words.isEmpty()) {
        alternatives.append(QJsonObject{{"enum", QJsonArray::fromStringList(words)}});
    }
    if (words.contains("off")) {
        alternatives.append(QJsonObject{{"const", false}}); // YAML 1.1 reads that word as false.
    }
    for (const auto& [alias, word] : field.aliases) {
        words << alias;
        if (alias.front().isDigit()) {
            alternatives.append(QJsonObject{{"const", alias.toInt()}});
        }
    }
    if (!words.isEmpty()) {
        alternatives.append(anyCaseTextSchema(words.join('|')));
    }
}

/// The text that an editor shows on hovering over the setting.
QString schemaDescriptionOf(const Field& field) {
    QStringList sentences;
    if (qstrlen(field.help) > 0) {
        sentences << QString(field.help) + ".";
    }
    const QString unit = qstrlen(field.unit) > 0 ? QString(" (%1)").arg(field.unit) : QString();
    sentences << QString("Takes %1%2.").arg(allowedText(field), unit);
    if (!field.dependsOn.isEmpty()) {
        sentences << QString("Only with %1 %2.").arg(field.dependsOn, field.enablingValues.join(" or "));
    }
    return sentences.join(' ');
}

} // namespace

QString inAnyCase(const QString& pattern) {
    QString result;
    for (const QChar letter : pattern) {
        const bool isEscaped = result.endsWith('\\');
        if (letter.isLower() && !isEscaped) {
            result += QString("[%1%2]").arg(letter).arg(letter.toUpper());
        } else {
            result += letter;
        }
    }
    return R"(^\s*()" + result + R"()\s*$)";
}

QJsonObject choiceSchema(const QStringList& words) {
    // readValue() ignores dashes, underscores and spaces anywhere in a word.
    QStringList patterns;
    for (const QString& word : words) {
        patterns << QString(word).remove('_').split("").join("[-_ ]*");
    }
    const QJsonObject exactWords{{"enum", QJsonArray::fromStringList(words)}};
    return {{"anyOf", QJsonArray{exactWords, anyCaseTextSchema(patterns.join('|'))}}};
}

QJsonObject valueSchema(const Field& field) {
    QJsonArray alternatives = typeAlternatives(field);
    addWordAlternatives(alternatives, field);
    if (!field.required) {
        alternatives.append(QJsonObject{{"type", "null"}});
    }
    QJsonObject schema{{"anyOf", alternatives}, {"description", schemaDescriptionOf(field)}};
    if (qstrlen(field.label) > 0) {
        schema.insert("title", field.label);
    }
    schema.insert("default", field.defaultValue); // An undefined value inserts nothing.
    return schema;
}

} // namespace paceline

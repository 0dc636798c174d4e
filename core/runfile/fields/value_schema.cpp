#include "core/runfile/fields/value_schema.h"

#include "core/runfile/fields/field_value.h"

#include <QJsonArray>
#include <QMap>
#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

// Patterns keep to what JavaScript and Python read alike.
const QString numberPattern = R"([-+−]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+)(e[-+−]?\d+)?)";

/// What the rules ask of a text, or of each in a list.
QString formOfText(const QString& key) {
    const QString hash = inAnyCase("(sha256:)?(auto|([0-9]|a|b|c|d|e|f){64})");
    static const QMap<QString, QString> forms = {
        {"workload.model_schema_hash", hash},
        {"workload.dataset.manifest_hash", hash},
        {"workload.patch_support", inAnyCase("(hot|warm|cold)(( *, *| +)(hot|warm|cold))*")},
        {"workload.runtime.workload_factory", R"(^\s*[^\s:./-][^\s:]*:[^\s:./-][^\s:/-]*\s*$)"},
        {"workload.runtime.requirements", R"(^\s*[A-Za-z0-9][\w.\[\],<>=!~*+ -]*$)"},
        {"ddp.mode", inAnyCase(R"(solo-\d{1,6}|sync|(nccl|cpu|gloo)-(sync|cadence|async))")},
        {"cluster.hosts[].devices", inAnyCase(R"((auto|(cuda|cpu)( *: *\d+( *- *\d+)?)?)( *, *(cuda|cpu)[ :\d-]*)*)")},
        {"cluster.hosts[].ssh", R"(^\s*(ssh://)?(\w[\w.@-]*@)?(\[[\da-fA-F:.]+\]|\w[\w.+-]*)(:\d{1,5})?\s*$)"},
        {"cluster.hosts[].address",
         R"(^\s*([\dxXa-fA-F]+(\.[\dxXa-fA-F]+){1,3}|\d+|[\da-fA-F.]*:[\da-fA-F:.]+(%.+)?)\s*$)"}};
    return forms.value(key);
}

QJsonObject textSchema(const Field& field) {
    const QString form = formOfText(field.key);
    const bool takesNumber = form.isEmpty() || QString("1").contains(QRegularExpression(form));
    const bool takesFlag = form.isEmpty() || QString("true").contains(QRegularExpression(form));
    QJsonArray types = {"string"};
    for (const auto& [type, taken] : {std::pair("number", takesNumber), std::pair("boolean", takesFlag)}) {
        if (taken) {
            types.append(type);
        }
    }
    return {{"type", types}, {"pattern", form.isEmpty() ? R"(\S)" : form}};
}

/// A number may be in quotes, and YAML 1.1 reads 1e-3 as text. A schema can't tell the size of those.
QJsonObject numberSchema(const Field& field, bool several = false) {
    const bool whole = field.type == FieldType::Integer || field.type == FieldType::Integers;
    QJsonObject schema{{"type", QJsonArray{whole ? "integer" : "number", "string"}},
                       {"pattern", inAnyCase(several ? QString("%1(, +%1)*").arg(numberPattern) : numberPattern)}};
    if (std::isfinite(field.least)) {
        schema[field.aboveLeast ? "exclusiveMinimum" : "minimum"] = field.least;
    }
    if (std::isfinite(field.most)) {
        schema[field.belowMost ? "exclusiveMaximum" : "maximum"] = field.most;
    }
    return schema;
}

QJsonObject listSchema(const Field& field, const QJsonObject& items) {
    QJsonObject schema{{"type", "array"}, {"items", items}};
    if (field.fewestItems > 0) {
        schema["minItems"] = field.fewestItems;
    }
    if (field.mostItems < std::numeric_limits<qsizetype>::max()) {
        schema["maxItems"] = field.mostItems;
    }
    return schema;
}

QJsonObject spellingsSchema(const QString& pattern) {
    return {{"type", "string"}, {"pattern", inAnyCase(pattern)}};
}

QJsonArray formsOfValue(const Field& field) {
    const QJsonObject scalar{{"type", QJsonArray{"string", "number", "boolean"}}};
    switch (field.type) {
    case FieldType::Integer:
    case FieldType::Number:
        return {numberSchema(field)};
    case FieldType::Flag:
        return {QJsonObject{{"type", "boolean"}}, QJsonObject{{"type", "integer"}, {"minimum", 0}, {"maximum", 1}},
                spellingsSchema("true|false|yes|no|on|off|y|n|1|0")};
    case FieldType::Choice:
        return {choiceSchema(field.words)};
    case FieldType::Text:
    case FieldType::Path:
    case FieldType::HostPath:
        return {textSchema(field)};
    case FieldType::Texts: {
        if (field.verbatim) {
            return {listSchema(field, scalar), scalar, QJsonObject{{"const", QJsonObject()}}};
        }
        // YAML reads `cuda: 0` in a list as a mapping.
        const QJsonObject pair{
            {"type", "object"}, {"minProperties", 1}, {"maxProperties", 1}, {"additionalProperties", scalar}};
        return {listSchema(field, {{"anyOf", QJsonArray{textSchema(field), pair}}}), textSchema(field)};
    }
    case FieldType::Numbers: {
        QJsonObject bare = numberSchema(field, true);
        if (field.fewestItems > 1) {
            bare["type"] = "string";
        }
        return {listSchema(field, numberSchema(field)), bare};
    }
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

} // namespace

QString inAnyCase(const QString& pattern) {
    QString both;
    for (const QChar letter : pattern) {
        both += letter.isLower() && !both.endsWith('\\') ? QString("[%1%2]").arg(letter).arg(letter.toUpper())
                                                         : QString(letter);
    }
    return R"(^\s*()" + both + R"()\s*$)";
}

QJsonObject choiceSchema(const QStringList& words) {
    QStringList loose;
    for (const QString& word : words) {
        loose << QString(word).remove('_').split("").join("[-_ ]*");
    }
    return {{"anyOf",
             QJsonArray{QJsonObject{{"enum", QJsonArray::fromStringList(words)}}, spellingsSchema(loose.join('|'))}}};
}

QJsonObject valueSchema(const Field& field) {
    QJsonArray forms = formsOfValue(field);
    QStringList spellings = field.type == FieldType::Choice ? QStringList() : field.words;
    if (!spellings.isEmpty()) {
        forms.append(QJsonObject{{"enum", QJsonArray::fromStringList(spellings)}});
    }
    if (spellings.contains("off")) {
        forms.append(QJsonObject{{"const", false}}); // As YAML 1.1 reads that word.
    }
    for (const auto& [spelling, meant] : field.spellings) {
        spellings << spelling;
        if (spelling.front().isDigit()) {
            forms.append(QJsonObject{{"const", spelling.toInt()}});
        }
    }
    if (!spellings.isEmpty()) {
        forms.append(spellingsSchema(spellings.join('|')));
    }
    if (!field.required) {
        forms.append(QJsonObject{{"type", "null"}});
    }
    QJsonObject schema{{"anyOf", forms}};
    QStringList sentences;
    if (qstrlen(field.label) > 0) {
        schema["title"] = field.label;
        sentences << QString(field.help) + ".";
    }
    sentences << QString("Takes %1%2.")
                     .arg(allowedText(field), qstrlen(field.unit) > 0 ? QString(" (%1)").arg(field.unit) : "");
    if (!field.dependsOn.isEmpty()) {
        sentences << QString("Only with %1 %2.").arg(field.dependsOn, field.usedWith.join(" or "));
    }
    schema["description"] = sentences.join(' ');
    schema.insert("default", field.fallback);
    return schema;
}

} // namespace paceline

#include "core/runfile/fields/json_schema.h"

#include "core/runfile/fields/ddp_mode.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/runfile/fields/value_schema.h"

#include <QJsonArray>

#include <ranges>

namespace paceline {
namespace {

QJsonObject schemaAllOf(const QJsonArray& schemas) {
    return {{"allOf", schemas}};
}

QJsonObject schemaAnyOf(const QJsonArray& schemas) {
    return {{"anyOf", schemas}};
}

QJsonObject schemaNot(const QJsonObject& schema) {
    return {{"not", schema}};
}

QJsonObject schemaIf(const QJsonObject& condition, const QJsonObject& consequence) {
    return {{"if", condition}, {"then", consequence}};
}

/// Requires that the dotted `key` is present, and that its value fits `schema`. By default any value but null fits.
QJsonObject schemaWithKey(const QString& key, QJsonObject schema = schemaNot({{"type", "null"}})) {
    const QStringList steps = key.split('.');
    for (const QString& step : std::views::reverse(steps)) {
        schema = {{"type", "object"}, {"required", QJsonArray{step}}, {"properties", QJsonObject{{step, schema}}}};
    }
    return schema;
}

/// The keys that a layer may have and must have, if it is of this type.
QJsonObject layerTypeSchema(const LayerType& type) {
    const QString typeName = QString::fromStdString(type.name);
    QJsonObject properties;
    for (const Field& field : layerFields(typeName)) {
        const QJsonValue anyValue = true;
        properties.insert(field.key, field.key == "type" ? anyValue : valueSchema(field));
    }
    QJsonArray requiredOptions;
    for (const OptionType& option : type.options) {
        const QString name = QString::fromStdString(option.name);
        const QString alias = QString::fromStdString(option.alias);
        QJsonArray underEitherName = {QJsonObject{{"required", QJsonArray{name}}}};
        if (!alias.isEmpty()) {
            properties.insert(alias, properties.value(name));
            underEitherName.append(QJsonObject{{"required", QJsonArray{alias}}});
        }
        if (option.required) {
            requiredOptions.append(schemaAnyOf(underEitherName));
        }
    }
    QJsonObject options{{"properties", properties}, {"additionalProperties", false}};
    if (!requiredOptions.isEmpty()) {
        options.insert("allOf", requiredOptions);
    }
    return schemaIf(schemaWithKey("type", choiceSchema({typeName})), options);
}

/// A layer is a mapping with a type. If the type has no required option, the layer may be just the type's name.
QJsonObject layerSchema() {
    QJsonArray typeSchemas;
    QStringList typesWithoutRequiredOptions;
    for (const LayerType& type : layerTypes()) {
        typeSchemas.append(layerTypeSchema(type));
        if (std::ranges::none_of(type.options, &OptionType::required)) {
            typesWithoutRequiredOptions << QString::fromStdString(type.name);
        }
    }
    QJsonObject mapping = schemaWithKey("type", choiceSchema(layerTypeField().words));
    mapping.insert("allOf", typeSchemas);
    return schemaAnyOf({mapping, choiceSchema(typesWithoutRequiredOptions)});
}

/// The schema of the mapping that holds the fields whose keys begin with `prefix`.
QJsonObject sectionSchema(const QString& prefix) {
    QJsonObject properties;
    for (const Field& field : fieldTable()) {
        const QString key = field.key.mid(prefix.size()).section('.', 0, 0);
        if (!field.key.startsWith(prefix) || key.endsWith("[]") || properties.contains(key)) {
            continue;
        }
        const bool isInSubsection = field.key != prefix + key;
        if (isInSubsection) {
            properties.insert(key, sectionSchema(prefix + key + "."));
            continue;
        }
        QJsonObject schema = valueSchema(field);
        if (field.type == FieldType::Layers || field.type == FieldType::Hosts) {
            schema.insert("minItems", 1);
            schema.insert("items", field.type == FieldType::Layers ? layerSchema() : sectionSchema(field.key + "[]."));
        }
        properties.insert(key, schema);
    }
    const QJsonObject mapping{
        {"type", QJsonArray{"object", "null"}}, {"properties", properties}, {"additionalProperties", false}};
    // `optimizer: sgd` is short for `optimizer: {type: sgd}`.
    return properties.contains("type") ? schemaAnyOf({mapping, properties.value("type")}) : mapping;
}

/// The rules of validation/workload_rules.cpp and model_check.cpp that a schema can express.
QJsonArray workloadRuleSchemas() {
    const QJsonObject hasModel = schemaWithKey("workload.model");
    const QJsonObject hasFactory = schemaWithKey("workload.runtime.workload_factory");
    const QJsonObject hasScript = schemaWithKey("workload.script");
    const QJsonObject hasFineTune = schemaWithKey("workload.fine_tune");
    const QJsonObject everyHostHasData =
        schemaWithKey("cluster.hosts", {{"type", "array"}, {"items", schemaWithKey("data_root")}});
    return {QJsonObject{{"oneOf", QJsonArray{hasModel, hasFineTune, hasFactory, hasScript}}},
            schemaIf(hasFineTune, schemaWithKey("workload.fine_tune.model")),
            schemaIf(hasModel, schemaWithKey("workload.model.layers")),
            schemaIf(schemaAnyOf({hasModel, hasFineTune}),
                     schemaAnyOf({schemaWithKey("workload.dataset.root"), everyHostHasData})),
            schemaIf(hasScript, schemaWithKey("workload.script.path"))};
}

/// If `ddp.mode` matches `modePattern`, then the setting `key` must not match `valuePattern`.
QJsonObject modeConflictSchema(const QString& modePattern, const QString& key, const QString& valuePattern) {
    return schemaIf(schemaWithKey("ddp.mode", {{"type", "string"}, {"pattern", inAnyCase(modePattern)}}),
                    schemaNot(schemaWithKey(key, {{"type", "string"}, {"pattern", inAnyCase(valuePattern)}})));
}

/// The rules of validation/training_rules.cpp that a schema can express.
QJsonArray trainingRuleSchemas() {
    const QJsonObject hasBothBatchSizes =
        schemaAllOf({schemaWithKey("training.batch_size"), schemaWithKey("training.global_batch_size")});
    const QJsonObject step = choiceSchema({"step"});
    const QJsonObject usesStepSchedule =
        schemaWithKey("training.scheduler", schemaAnyOf({step, schemaWithKey("type", step)}));
    const QJsonObject usesNesterov = schemaAllOf({schemaWithKey("training.optimizer.type", choiceSchema({"sgd"})),
                                                  schemaWithKey("training.optimizer.nesterov", {{"const", true}})});
    const QJsonObject hasMomentum = schemaWithKey("training.optimizer.momentum",
                                                  {{"exclusiveMinimum", 0}, {"type", QJsonArray{"number", "string"}}});
    const QJsonObject hasDampening =
        schemaWithKey("training.optimizer.dampening", {{"type", "number"}, {"exclusiveMinimum", 0}});
    QJsonArray rules = {schemaNot(hasBothBatchSizes),
                        schemaIf(usesStepSchedule, schemaWithKey("training.scheduler.step_size")),
                        schemaIf(usesNesterov, schemaAllOf({hasMomentum, schemaNot(hasDampening)})),
                        schemaIf(schemaWithKey("ddp.speed_hint.ratio"), schemaWithKey("ddp.speed_hint.slow_rank")),
                        schemaIf(schemaWithKey("ddp.speed_hint.slow_rank"), schemaWithKey("ddp.speed_hint.ratio"))};
    for (const QString& policy : DdpMode::policyWords()) {
        QStringList otherPolicies = DdpMode::policyWords();
        otherPolicies.removeOne(policy);
        const QString backendPrefix = DdpMode::parse(policy).isValid() ? "(.*-)?" : ".*-";
        rules.append(modeConflictSchema(backendPrefix + policy, "ddp.policy", otherPolicies.join('|')));
    }
    rules.append(modeConflictSchema("nccl-.*", "ddp.backend", "cpu|gloo"));
    rules.append(modeConflictSchema("(cpu|gloo)-.*", "ddp.backend", "nccl"));
    return rules;
}

} // namespace

QJsonObject runFileSchema() {
    QJsonArray rules = workloadRuleSchemas();
    rules.append(schemaIf(schemaNot(schemaWithKey("workload.script")), schemaAllOf(trainingRuleSchemas())));
    QJsonObject schema = sectionSchema({});
    schema.insert("$schema", "http://json-schema.org/draft-07/schema#");
    schema.insert("title", "Paceline run file");
    schema.insert("type", "object");
    schema.insert("patternProperties", QJsonObject{{"^x-", true}});
    schema.insert("allOf", rules);
    return schema;
}

} // namespace paceline

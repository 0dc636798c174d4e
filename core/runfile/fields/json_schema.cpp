#include "core/runfile/fields/json_schema.h"

#include "core/runfile/fields/layer_fields.h"
#include "core/runfile/fields/value_schema.h"

#include <ranges>
#include <tuple>

namespace paceline {
namespace {

QJsonObject schemaOfAll(const char* keyword, const QJsonArray& parts) {
    return {{keyword, parts}};
}

QJsonObject schemaNot(const QJsonObject& schema) {
    return {{"not", schema}};
}

QJsonObject schemaIf(const QJsonObject& condition, const QJsonObject& consequence) {
    return {{"if", condition}, {"then", consequence}};
}

/// The key, which may have dots, is there and its value fits `schema`.
QJsonObject schemaWith(const QString& key, QJsonObject schema = schemaNot({{"type", "null"}})) {
    const QStringList steps = key.split('.');
    for (const QString& step : std::views::reverse(steps)) {
        schema = {{"type", "object"}, {"required", QJsonArray{step}}, {"properties", QJsonObject{{step, schema}}}};
    }
    return schema;
}

QJsonObject schemaOfLayerType(const LayerType& type) {
    const QString name = QString::fromStdString(type.name);
    QJsonObject properties;
    for (const Field& field : layerFields(name)) {
        properties[field.key] = field.key == "type" ? QJsonValue(true) : valueSchema(field);
    }
    QJsonArray needed;
    for (const OptionType& option : type.options) {
        const QString key = QString::fromStdString(option.name);
        QJsonArray spellings = {QJsonObject{{"required", QJsonArray{key}}}};
        if (const QString alias = QString::fromStdString(option.alias); !alias.isEmpty()) {
            properties.insert(alias, properties.value(key));
            spellings.append(QJsonObject{{"required", QJsonArray{alias}}});
        }
        if (option.required) {
            needed.append(schemaOfAll("anyOf", spellings));
        }
    }
    QJsonObject options{{"properties", properties}, {"additionalProperties", false}};
    if (!needed.isEmpty()) {
        options["allOf"] = needed;
    }
    return schemaIf(schemaWith("type", choiceSchema({name})), options);
}

QJsonObject schemaOfLayer() {
    QJsonArray types;
    QStringList bare;
    for (const LayerType& type : layerTypes()) {
        types.append(schemaOfLayerType(type));
        if (std::ranges::none_of(type.options, &OptionType::required)) {
            bare << QString::fromStdString(type.name);
        }
    }
    QJsonObject full = schemaWith("type", choiceSchema(layerTypeField().words));
    full["allOf"] = types;
    return schemaOfAll("anyOf", {full, choiceSchema(bare)});
}

/// The mapping that holds the fields whose keys begin with `prefix`.
QJsonObject schemaOfGroup(const QString& prefix) {
    QJsonObject properties;
    for (const Field& field : fieldTable()) {
        const QString key = field.key.mid(prefix.size()).section('.', 0, 0);
        if (!field.key.startsWith(prefix) || key.endsWith("[]") || properties.contains(key)) {
            continue;
        }
        QJsonObject schema = field.key == prefix + key ? valueSchema(field) : schemaOfGroup(prefix + key + ".");
        if (field.key == prefix + key && (field.type == FieldType::Layers || field.type == FieldType::Hosts)) {
            schema["minItems"] = 1;
            schema["items"] = field.type == FieldType::Layers ? schemaOfLayer() : schemaOfGroup(field.key + "[].");
        }
        properties[key] = schema;
    }
    const QJsonObject mapping{
        {"type", QJsonArray{"object", "null"}}, {"properties", properties}, {"additionalProperties", false}};
    // `optimizer: sgd` is short for `optimizer: {type: sgd}`.
    return properties.contains("type") ? schemaOfAll("anyOf", {mapping, properties.value("type")}) : mapping;
}

QJsonArray schemaOfWorkloadRules() {
    const QJsonObject model = schemaWith("workload.model");
    const QJsonObject script = schemaWith("workload.script");
    const QJsonObject dataOnHosts =
        schemaWith("cluster.hosts", {{"type", "array"}, {"items", schemaWith("data_root")}});
    return {schemaOfAll("oneOf", {model, schemaWith("workload.runtime.workload_factory"), script}),
            schemaIf(model, schemaWith("workload.model.layers")),
            schemaIf(model, schemaOfAll("anyOf", {schemaWith("workload.dataset.root"), dataOnHosts})),
            schemaIf(script, schemaWith("workload.script.path"))};
}

QJsonArray schemaOfTrainingRules() {
    const QJsonObject step = choiceSchema({"step"});
    const QJsonObject aboveZero{{"exclusiveMinimum", 0}, {"type", QJsonArray{"number", "string"}}};
    const QJsonObject damped =
        schemaWith("training.optimizer.dampening", {{"type", "number"}, {"exclusiveMinimum", 0}});
    QJsonArray rules = {
        schemaNot(schemaOfAll("allOf", {schemaWith("training.batch_size"), schemaWith("training.global_batch_size")})),
        schemaIf(schemaWith("training.scheduler", schemaOfAll("anyOf", {step, schemaWith("type", step)})),
                 schemaWith("training.scheduler.step_size")),
        schemaIf(schemaOfAll("allOf", {schemaWith("training.optimizer.type", choiceSchema({"sgd"})),
                                       schemaWith("training.optimizer.nesterov", {{"const", true}})}),
                 schemaOfAll("allOf", {schemaWith("training.optimizer.momentum", aboveZero), schemaNot(damped)})),
        schemaIf(schemaWith("ddp.speed_hint.ratio"), schemaWith("ddp.speed_hint.slow_rank")),
        schemaIf(schemaWith("ddp.speed_hint.slow_rank"), schemaWith("ddp.speed_hint.ratio"))};
    // What a mode rules out.
    for (const auto& [mode, key, others] :
         {std::tuple("(.*-)?sync", "ddp.policy", "cadence|async"), std::tuple(".*-cadence", "ddp.policy", "sync|async"),
          std::tuple(".*-async", "ddp.policy", "sync|cadence"), std::tuple("nccl-.*", "ddp.backend", "cpu|gloo"),
          std::tuple("(cpu|gloo)-.*", "ddp.backend", "nccl")}) {
        rules.append(schemaIf(schemaWith("ddp.mode", {{"type", "string"}, {"pattern", inAnyCase(mode)}}),
                              schemaNot(schemaWith(key, {{"type", "string"}, {"pattern", inAnyCase(others)}}))));
    }
    return rules;
}

} // namespace

QJsonObject runFileSchema() {
    QJsonArray rules = schemaOfWorkloadRules();
    rules.append(schemaIf(schemaNot(schemaWith("workload.script")), schemaOfAll("allOf", schemaOfTrainingRules())));
    QJsonObject schema = schemaOfGroup({});
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "Paceline run file";
    schema["type"] = "object";
    schema["patternProperties"] = QJsonObject{{"^x-", true}};
    schema["allOf"] = rules;
    return schema;
}

} // namespace paceline

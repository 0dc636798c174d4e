#include "core/runfile/fields/field_table.h"

namespace paceline {

FieldTable::FieldTable() {
    addWorkload();
    addFineTune();
    addOwnCode();
    addWorkloadIdentity();

    addData();
    addFineTuneRecords();
    addDataIntegrity();

    addLengthAndBatches();
    addLearningRate();
    addOptimizer();
    addPrecisionAndOrder();
    addOptimizerDetails();

    addAveraging();
    addOuterOptimizer();
    addTransport();
    addLoadBalancing();

    addModelParallel();

    addHosts();
    addFailureHandling();

    addRecording();
    addCheckpoints();
    addPublishedWeights();
}

void FieldTable::beginSection(const char* tab, const char* heading, QList<WorkloadKind> kinds) {
    section_ = {.tab = tab, .heading = heading};
    sectionKinds_ = std::move(kinds);
}

void FieldTable::beginAdvancedSection(const char* tab, const char* heading, QList<WorkloadKind> kinds) {
    beginSection(tab, heading, std::move(kinds));
    section_.advanced = true;
}

Field& FieldTable::add(const char* key, FieldType type, PatchClass patch, const char* label, const char* help) {
    fields.push_back({.key = key,
                      .type = type,
                      .patch = patch,
                      .label = label,
                      .help = help,
                      .section = section_,
                      .kinds = sectionKinds_});
    Field& field = fields.back();
    if (type == Integer) {
        field.atMost(std::numeric_limits<int32_t>::max());
    }
    return field;
}

const std::vector<Field>& fieldTable() {
    static const std::vector<Field> fields = FieldTable().fields;
    return fields;
}

QString fieldText(const char* text) {
    return FieldTable::tr(text);
}

} // namespace paceline
